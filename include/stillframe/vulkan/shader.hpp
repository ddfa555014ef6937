#pragma once

/// \file
/// What the CMake function `stillframe_add_shaders` makes of GLSL files. See docs/shaders.md.
///
/// A renderer knows a shader by the address of its SPIR-V, so the words must last, unchanged, for
/// as long as any renderer that has seen them. Those of a generated header always do.

#include <stillframe/resource/material.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace stillframe::vulkan {

/// A `.vert` file, for a pass.
struct VertexShader {
    std::span<const std::uint32_t> words;
};

/// A `.frag` file, for a pass.
struct FragmentShader {
    std::span<const std::uint32_t> words;
};

/// A `.glsl` file with a surface function, compiled for each of the passes that draw a material.
struct MaterialShader {
    std::string_view name;
    VertexShader mesh;
    FragmentShader shade;
    FragmentShader inspect;
    FragmentShader cutout;
    FragmentShader decal;
    FragmentShader decal_multisampled;
    VertexShader lit_mesh; ///< In the place of `mesh`, under `Shading::LitPerVertex`.
};

/// A layout with the shader's parameters, which start as zero, its textures and its greatest
/// displacement. Any renderer draws its materials with that shader. It fails, naming the cause, on
/// a parameter whose type a `ParameterValue` cannot hold. Safe on any thread.
[[nodiscard]] Result<MaterialLayoutRef> make_layout(const MaterialShader& shader);

} // namespace stillframe::vulkan
