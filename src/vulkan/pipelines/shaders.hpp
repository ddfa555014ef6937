#pragma once

#include <cstdint>
#include <span>

namespace stillframe::vulkan {

using ShaderCode = std::span<const std::uint32_t>;

/// The SPIR-V that the build made of shaders/.
namespace shader {

extern const ShaderCode cutout_frag;
extern const ShaderCode debug_frag;
extern const ShaderCode debug_vert;
extern const ShaderCode decal_frag;
extern const ShaderCode decal_frag_multisampled;
extern const ShaderCode decal_vert;
extern const ShaderCode depth_vert;
extern const ShaderCode expand_comp;
extern const ShaderCode finish_frag;
extern const ShaderCode finish_frag_multisampled;
extern const ShaderCode gate_comp;
extern const ShaderCode inspect_frag;
extern const ShaderCode mesh_vert;
extern const ShaderCode screen_vert;
extern const ShaderCode shade_frag;

} // namespace shader
} // namespace stillframe::vulkan
