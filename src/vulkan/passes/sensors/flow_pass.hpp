#pragma once

#include "vulkan/passes/sensors/findings.hpp"

namespace stillframe::vulkan {

/// Tells a camera's draws where their instances were in an earlier frame, and draws the flow of the
/// background. Those draws then write their own over it.
class FlowPass {
public:
    /// With no `earlier` frame, all flow is zero.
    FlowPass(FramePlan& plan, const View& view, const ShownFrame* earlier, const Findings& findings,
             ViewBlock& block);

    /// With the camera's view bound, and before its draws.
    void record(Recorder& recorder) const;

private:
    const DeviceImage& image_;
    vk::Rect2D area_;
    vk::Pipeline pipeline_;
    glm::mat3x4 sky_change_; ///< As in sky_flow.frag.
};

} // namespace stillframe::vulkan
