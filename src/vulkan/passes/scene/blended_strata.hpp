#pragma once

#include "vulkan/frame/frame_plan.hpp"

namespace stillframe::vulkan {

/// Blended draws that can share one capture of the backdrop, because no glass among them covers
/// another of them.
struct Stratum {
    std::pmr::vector<Draw> draws;
    vk::Rect2D stale; ///< What must be captured before they are drawn.
};

/// A camera's blended draws up to the first glass that it shades. They need no backdrop.
[[nodiscard]] Slice<Draw> before_glass(const Snapshot& frame, const View& camera);

[[nodiscard]] inline bool sees_glass(const Snapshot& frame, const View& camera) {
    return before_glass(frame, camera).count < camera.blended.count;
}

/// Deals the instances of the rest of a camera's blended draws into as few strata as it can, in the
/// plan's arena. Any two that may overlap on screen keep their order.
[[nodiscard]] std::pmr::vector<Stratum> blended_strata(FramePlan& plan, const View& camera,
                                                       std::span<const Draw> draws);

} // namespace stillframe::vulkan
