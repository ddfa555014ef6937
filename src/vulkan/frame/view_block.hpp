#pragma once

#include "vulkan/pipelines/shader_data.hpp"

#include <stillframe/frame/snapshot.hpp>

namespace stillframe::vulkan {

/// To a view's clip space as Vulkan has it, with y down, from positions relative to `eye_of`'s eye.
[[nodiscard]] glm::dmat4 clip_from_eye(const View& view, const View& eye_of);

/// Whether the view's projection turns front faces clockwise, as a mirror's does.
[[nodiscard]] bool mirrors(const View& view);

/// All of the block but its lights.
[[nodiscard]] ViewBlock view_block(const View& view, const Snapshot& frame);

} // namespace stillframe::vulkan
