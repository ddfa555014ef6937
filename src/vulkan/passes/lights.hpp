#pragma once

#include "vulkan/passes/shadow_pass.hpp"

namespace stillframe::vulkan {

/// Adds a camera's lights to the tables, tells `block` where they are, and gives the features that
/// its shaders need for them and for its style.
[[nodiscard]] Features plan_shading(FramePlan& plan, const View& camera, const ShadowPass& shadows,
                                    ViewBlock& block);

} // namespace stillframe::vulkan
