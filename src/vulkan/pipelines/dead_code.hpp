#pragma once

#include "vulkan/pipelines/spirv.hpp"

namespace stillframe::vulkan {

/// A copy of a valid module without the calls and functions that cannot be reached when its
/// specialisation constants have those values, in order of their ids. It computes just what the
/// module does.
///
/// A driver inlines every call before it looks at the constants, so most of the time that it takes
/// over a material would go on code that it then throws away.
[[nodiscard]] std::vector<std::uint32_t>
without_dead_code(ShaderCode code, std::span<const std::uint32_t> constants);

} // namespace stillframe::vulkan
