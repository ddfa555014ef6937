#pragma once

#include "vulkan/frame/draw_list.hpp"
#include "vulkan/passes/lighting/shadow_layout.hpp"

namespace stillframe::vulkan {

/// Draws the maps of a layout into one atlas, in one render pass. Those that the atlas still holds
/// from an earlier frame are left as they are.
class ShadowPass {
public:
    ShadowPass(FramePlan& plan, ShadowLayout layout, std::uint32_t atlas);

    /// The size of a texel, in the atlas's coordinates.
    [[nodiscard]] glm::vec2 texel() const;
    /// How a camera's shader finds one of the maps.
    [[nodiscard]] ShadowRecord record_of(const Snapshot& frame, std::uint32_t map,
                                         const View& camera) const;

    /// Leaves the atlas in `use::sampled`, and in use by the recorder.
    void record(Recorder& recorder) const;

private:
    struct Map {
        vk::Rect2D area;
        std::uint32_t block;
        DrawList casters;
    };

    [[nodiscard]] static KeptShadows::Tile tile_of(const FramePlan& plan, const View& map,
                                                   const vk::Rect2D& area, float housing_size,
                                                   const KeptShadows::Tile* before);

    ShadowLayout layout_;
    Extent size_;
    const DeviceImage* atlas_;
    std::pmr::vector<Map> maps_; ///< Those that are to be drawn.
    bool keeps_some_ = false;
};

} // namespace stillframe::vulkan
