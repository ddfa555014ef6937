#pragma once

#include "vulkan/device/device_image.hpp"

#include <array>
#include <vector>

namespace stillframe::vulkan {

/// What the shadow atlases hold from earlier frames, as digests of what was drawn in each tile.
class KeptShadows {
public:
    struct Tile {
        vk::Rect2D area;
        std::uint64_t view = 0;
        std::uint64_t casters = 0; ///< Zero if they were not worth a digest.
        bool view_moved = false;   ///< Whether the tile had another view the time before.
    };

    static constexpr std::uint32_t atlas_count = 3;

    /// What was last drawn in the atlas of that number, if it is still that image. If there is
    /// anything, the image is in `use::sampled`.
    [[nodiscard]] std::span<const Tile> tiles_in(std::uint32_t atlas,
                                                 const DeviceImage& image) const {
        const Kept& kept = kept_[atlas];
        return kept.image == image.serial() ? std::span(kept.tiles) : std::span<const Tile>();
    }
    /// The frame that is being planned will leave it so.
    void keep(std::uint32_t atlas, const DeviceImage& image, std::span<const Tile> tiles) {
        kept_[atlas].tiles.assign(tiles.begin(), tiles.end());
        kept_[atlas].image = image.serial();
    }
    /// For when a frame has not drawn what it planned.
    void forget() {
        for (Kept& kept : kept_) {
            kept.image = 0;
        }
    }

private:
    struct Kept {
        std::uint64_t image = 0;
        std::vector<Tile> tiles;
    };

    std::array<Kept, atlas_count> kept_;
};

} // namespace stillframe::vulkan
