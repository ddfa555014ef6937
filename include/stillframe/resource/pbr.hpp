#pragma once

#include <stillframe/resource/material.hpp>

#include <array>
#include <cstdint>

namespace stillframe {

struct PbrTexture {
    TextureRef texture;
    Sampler sampler;
    std::uint32_t uv_set = 0;
    // The coordinates are scaled, then turned, then offset, as in KHR_texture_transform.
    glm::vec2 scale{1.0F};
    float rotation = 0.0F;
    glm::vec2 offset{0.0F};
};

/// glTF's metallic-roughness material. Colours are linear, and factors multiply their textures.
struct Pbr {
    glm::vec4 base_color{1.0F};
    float metallic = 0.0F;
    float roughness = 1.0F;
    glm::vec3 emissive{0.0F}; ///< In cd/m².
    float normal_scale = 1.0F;
    float occlusion_strength = 1.0F;
    float alpha_cutoff = 0.5F;
    bool unlit = false;
    Surface surface;

    PbrTexture base_color_texture;
    PbrTexture metallic_roughness_texture; ///< Roughness in green, metalness in blue.
    PbrTexture normal_texture;
    PbrTexture occlusion_texture; ///< In red.
    PbrTexture emissive_texture;
};

/// Fails on a number that is not finite.
[[nodiscard]] Result<Material> make_material(const Pbr& pbr);

/// The layout of those materials. Its parameters are named as `PbrBlock`'s fields, and its textures
/// as `Pbr`'s. A texture `t` is mapped by the parameters `t_matrix` and `t_offset`.
[[nodiscard]] const MaterialLayoutRef& pbr_layout();

/// That layout's texture slots.
enum class PbrSlot : std::uint8_t { BaseColor, MetallicRoughness, Normal, Occlusion, Emissive };
inline constexpr std::size_t pbr_slot_count = 5;

/// That layout's bytes, for renderers.
struct PbrBlock {
    /// u' = matrix.x u + matrix.z v + offset.x, and v' = matrix.y u + matrix.w v + offset.y.
    struct Mapping {
        glm::vec4 matrix;
        glm::vec4 offset; ///< `z` is the number of the UV set.
    };

    glm::vec4 base_color;
    glm::vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    std::int32_t unlit;
    std::array<std::int32_t, 3> padding;
    std::array<Mapping, pbr_slot_count> mappings;
};

} // namespace stillframe
