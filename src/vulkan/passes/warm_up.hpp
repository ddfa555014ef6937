#pragma once

#include "vulkan/frame/frame_plan.hpp"

namespace stillframe::vulkan {

// A warm-up plans a frame as usual, and these add what later frames may need and this one does not.

/// For a camera that has that shading now, wherever it goes among the frame's objects and lights.
void warm_picture(FramePlan& plan, const View& camera, const Output& output, Features shading);
/// What is the same for every camera.
void warm_frame(FramePlan& plan);

} // namespace stillframe::vulkan
