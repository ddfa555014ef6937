#pragma once

#include "vulkan/pipelines/shader_data.hpp"

#include <stillframe/vulkan/shader.hpp>

namespace stillframe::vulkan {

/// The least that Vulkan lets a uniform block hold.
inline constexpr std::uint32_t most_material_bytes = 16'384;

/// A material's shader, and what the renderer has learnt of it. A layout's `shader` holds one.
struct MaterialProgram {
    MaterialShader code;
    Features features = 0; ///< What it asks of the vertex stage, but for tangents.
    // One bit for each slot.
    std::uint32_t data_slots = 0; ///< Their textures hold numbers, whatever they say of themselves.
    std::uint32_t normal_slots = 0;
    bool shadow_follows_time = false;
    /// For each slot, where the block has the number of its UV set, or zero if it uses the first.
    std::array<std::uint32_t, feature::texture_slots> uv_set_at{};

    /// Whether its block starts with a `PbrBlock`, which tells the renderer what a material is
    /// like.
    bool is_pbr = false;
    // In the layered one's block, where the parameters of these names lie. In any other, zero.
    std::uint32_t layers_at = 0;
    std::uint32_t data_slots_at = 0;

    // What it was compiled for.
    std::uint32_t block_size = 0;
    std::size_t texture_count = 0;
    float max_displacement = 0.0F;
};

/// Null if the layout has no shader, or has been remade so that it no longer fits the one it has.
[[nodiscard]] const MaterialProgram* program_of(const MaterialLayout& layout);

} // namespace stillframe::vulkan
