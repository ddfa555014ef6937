#pragma once

#include "vulkan/pipelines/spirv.hpp"

namespace stillframe::vulkan {

/// Raises `InvalidArgument`, with the cause, if a pass's shaders ask for anything that a pass is
/// not given. A driver would compile them, and then crash or read whatever was bound last.
void check_pass_shaders(ShaderCode vertex, ShaderCode fragment);

} // namespace stillframe::vulkan
