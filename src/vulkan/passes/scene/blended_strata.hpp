#pragma once

#include "vulkan/frame/frame_plan.hpp"

namespace stillframe::vulkan {

/// Blended draws that can share one capture of the backdrop, because no glass among them covers
/// another of them.
struct Stratum {
    std::pmr::vector<Draw> draws;
    /// What must be captured before they are drawn. It means nothing for the first stratum, which
    /// has no glass.
    vk::Rect2D stale;
};

/// Whether a camera sees any glass, and shades it.
[[nodiscard]] bool sees_glass(const Snapshot& frame, const View& camera);

/// Deals a camera's blended instances into as few strata as it can, in the plan's arena. Any two
/// that may overlap on screen keep their order. Without glass there is one stratum.
[[nodiscard]] std::pmr::vector<Stratum> blended_strata(FramePlan& plan, const View& camera);

} // namespace stillframe::vulkan
