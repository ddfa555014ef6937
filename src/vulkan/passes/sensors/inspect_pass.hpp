#pragma once

#include "vulkan/frame/draw_list.hpp"
#include "vulkan/passes/scene/scene_images.hpp"

namespace stillframe::vulkan {

/// Brings back the instance, depth, normal and flow under a camera's pixels, for read-backs and
/// picks. What the scene's pass has not found it draws again, with one sample, and with the
/// picture's own vertex shader and alpha test, so the two agree.
class InspectPass {
public:
    /// The indices of that view's picks.
    [[nodiscard]] static std::vector<std::uint32_t> picks_of(const Snapshot& frame,
                                                             std::uint32_t view);

    /// `memory` is the view's read-back, if it has one. `scene` is what its picture is drawn into,
    /// if it has one. It tells `block` how to number what it finds.
    InspectPass(FramePlan& plan, std::uint32_t view, const Channels& read, const Allocation* memory,
                const Findings& findings, const SceneImages* scene, ViewBlock& block);

    /// With the camera's view bound.
    void record(Recorder& recorder) const;

private:
    struct Copy {
        Findings::Kind finding;
        vk::Rect2D area;
        const Allocation* to;
        std::size_t offset;
    };

    /// Draws, and what is copied out of the images after them.
    struct Look {
        DrawList draws;
        std::vector<Copy> copies;
        const DeviceImage* depth = nullptr; ///< Null if it has nothing to draw.
        bool follows_scene = false; ///< It goes on from the findings and the depth of that pass.
        bool finds_flow = false;

        [[nodiscard]] vk::Rect2D area_copied() const;
    };

    void add_picks(FramePlan& plan, std::uint32_t view, bool by_entry);
    [[nodiscard]] const DeviceImage& own_depth(FramePlan& plan) const;
    void record(Recorder& recorder, const Look& look) const;
    void draw(Recorder& recorder, const Look& look) const;

    vk::Rect2D viewport_;
    Findings findings_;
    Look channels_;
    Look picks_; ///< They pass through what is not pickable.
};

} // namespace stillframe::vulkan
