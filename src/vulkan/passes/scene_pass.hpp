#pragma once

#include "vulkan/passes/camera_canvas.hpp"
#include "vulkan/passes/debug_pass.hpp"
#include "vulkan/passes/decal_pass.hpp"
#include "vulkan/passes/occlusion_pass.hpp"

namespace stillframe::vulkan {

/// Draws what a camera sees, in linear light, premultiplied, over nothing. It is one render pass,
/// broken only where the gate, the decals or the host's passes must read what it has drawn so far.
class ScenePass {
public:
    ScenePass(FramePlan& plan, const View& view, Features shading, const ViewQueries& queries,
              const SceneImages& images);

    /// With the camera's view bound. Leaves the colour in `use::sampled`.
    void record(Recorder& recorder, CameraCanvas& canvas) const;

private:
    void resume(Recorder& recorder, bool stores_depth) const;

    vk::Rect2D area_;
    SceneImages images_;
    DrawList opaque_;
    DrawList deferred_;
    DrawList blended_;
    OcclusionPass occlusion_;
    DecalPass decals_;
    DebugPass debug_;
};

} // namespace stillframe::vulkan
