#pragma once

#include "vulkan/device/device_image.hpp"

#include <vector>

namespace stillframe::vulkan {

/// What the shadow atlas holds from earlier frames, as digests of what was drawn in each tile.
class KeptShadows {
public:
    struct Tile {
        vk::Rect2D area;
        std::uint64_t view = 0;
        std::uint64_t casters = 0; ///< Zero if they were not worth a digest.
        bool view_moved = false;   ///< Whether the tile had another view the time before.
    };

    /// What was last drawn in that atlas. If there is anything, it is in `use::sampled`.
    [[nodiscard]] std::span<const Tile> tiles_in(const DeviceImage& atlas) const {
        return atlas.serial() == atlas_ ? std::span(tiles_) : std::span<const Tile>();
    }
    /// The frame that is being planned will leave it so.
    void keep(const DeviceImage& atlas, std::span<const Tile> tiles) {
        atlas_ = 0;
        tiles_.assign(tiles.begin(), tiles.end());
        atlas_ = atlas.serial();
    }
    /// For when a frame has not drawn what it planned.
    void forget() { atlas_ = 0; }

private:
    std::uint64_t atlas_ = 0;
    std::vector<Tile> tiles_;
};

} // namespace stillframe::vulkan
