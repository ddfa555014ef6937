#pragma once

#include <stillframe/frame/snapshot.hpp>

#include <map>
#include <memory_resource>

namespace stillframe::vulkan {

struct ShadowTile {
    glm::uvec2 corner{0};
    std::uint32_t side = 0;
    float housing_size = 0.0F; ///< Its light's.
};

/// Places the shadow maps of one or more cameras in an atlas. A map that cameras share goes in
/// once.
class ShadowLayout {
public:
    /// `max_side` is the atlas's: a power of two.
    ShadowLayout(const Snapshot& frame, std::uint32_t max_side,
                 std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : frame_(&frame), max_side_(max_side), tiles_(memory) {}

    /// Whether a camera's maps can join those that are here with none losing resolution.
    [[nodiscard]] bool has_room_for(const View& camera) const;
    void add(const View& camera);

    /// Gives the atlas's size. If one camera has more maps than fit, none is dropped: the largest
    /// are halved until they do, those of spot and point lights first.
    Extent pack();
    /// By index in the snapshot's views.
    [[nodiscard]] const std::pmr::map<std::uint32_t, ShadowTile>& tiles() const { return tiles_; }
    /// How many maps `pack` has made smaller.
    [[nodiscard]] std::size_t halved_count() const;

private:
    [[nodiscard]] std::uint64_t new_texels(const View& camera) const;
    Extent shelve(std::uint32_t local_side);

    const Snapshot* frame_;
    std::uint32_t max_side_;
    std::pmr::map<std::uint32_t, ShadowTile> tiles_;
    std::uint64_t texels_ = 0;
};

} // namespace stillframe::vulkan
