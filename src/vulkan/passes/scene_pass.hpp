#pragma once

#include "vulkan/passes/debug_pass.hpp"
#include "vulkan/passes/decal_pass.hpp"
#include "vulkan/passes/occlusion_pass.hpp"

namespace stillframe::vulkan {

/// Draws what a camera sees, in linear light, premultiplied, over nothing. It is one render pass,
/// broken only where the gate or the decals must read what it has drawn so far.
class ScenePass {
public:
    /// `room` is the size of the images, which the frame's cameras share.
    ScenePass(FramePlan& plan, const View& view, Features shading, const ViewQueries& queries,
              Extent room);

    [[nodiscard]] const DeviceImage& color() const { return *color_; }

    /// With the camera's view bound. Leaves `color` in `use::sampled`.
    void record(Recorder& recorder) const;

private:
    void resume(Recorder& recorder) const;

    vk::Rect2D area_;
    const DeviceImage* color_;
    const DeviceImage* depth_;
    DrawList opaque_;
    DrawList deferred_;
    DrawList blended_;
    OcclusionPass occlusion_;
    DecalPass decals_;
    DebugPass debug_;
};

} // namespace stillframe::vulkan
