#pragma once

#include "vulkan/passes/lighting/shadow_pass.hpp"

namespace stillframe::vulkan {

/// Adds a camera's lights to the tables, tells `block` where they are, and gives the features that
/// its shaders need for them and for its style.
[[nodiscard]] Features plan_shading(FramePlan& plan, const View& camera, const ShadowPass& shadows,
                                    ViewBlock& block);

[[nodiscard]] Features sky_features(const FramePlan& plan);
/// What a software device's shaders may take for granted of a camera's view. For a GPU, nothing.
[[nodiscard]] Features view_facts(const FramePlan& plan, const View& camera);

/// Every set of features that a camera with that one can come to need as it moves among the frame's
/// lights. On a device that branches there is just the one.
[[nodiscard]] std::vector<Features> shadings_like(const FramePlan& plan, Features shading);

} // namespace stillframe::vulkan
