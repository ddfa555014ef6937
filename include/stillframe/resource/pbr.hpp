#pragma once

#include <stillframe/resource/material.hpp>

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

namespace stillframe {

/// One of a `Pbr`'s textures, and how it is mapped. With no texture, the factor is used alone.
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

    // Each layer is the glTF extension `KHR_materials_` of its name, with that extension's channels
    // and defaults. One that is absent costs nothing. Between them they may have seven different
    // textures.

    /// How strongly, and in what colour, a non-metal reflects.
    struct Specular {
        float factor = 1.0F;
        glm::vec3 color{1.0F};
        PbrTexture texture; ///< In alpha.
        PbrTexture color_texture;
    };
    /// It takes the place of metalness, roughness, `ior` and `specular`. The base colour is its
    /// diffuse colour.
    struct SpecularGlossiness {
        glm::vec3 specular{1.0F};
        float glossiness = 1.0F;
        PbrTexture texture; ///< With the glossiness in alpha.
    };
    /// A layer of varnish.
    struct Clearcoat {
        float factor = 0.0F;
        float roughness = 0.0F;
        float normal_scale = 1.0F;
        PbrTexture texture;           ///< In red.
        PbrTexture roughness_texture; ///< In green.
        PbrTexture normal_texture;
    };
    /// The soft rim of cloth.
    struct Sheen {
        glm::vec3 color{0.0F};
        float roughness = 0.0F;
        PbrTexture color_texture;
        PbrTexture roughness_texture; ///< In alpha.
    };
    /// The colours of a thin film, as on a soap bubble.
    struct Iridescence {
        float factor = 0.0F;
        float ior = 1.3F;
        float thickness_minimum = 100.0F; ///< In nanometres.
        float thickness_maximum = 400.0F;
        PbrTexture texture;           ///< In red.
        PbrTexture thickness_texture; ///< In green.
    };
    /// The stretched highlights of brushed metal.
    struct Anisotropy {
        float strength = 0.0F;
        float rotation = 0.0F; ///< In radians, from the tangent toward the bitangent.
        PbrTexture texture;    ///< The direction in red and green, and the strength in blue.
    };
    /// Glass and liquids. It also covers the extensions `volume` and `dispersion`.
    struct Transmission {
        float factor = 0.0F;
        float thickness = 0.0F; ///< In the mesh's units. With none it is a thin wall.
        float attenuation_distance = std::numeric_limits<float>::infinity(); ///< In metres.
        glm::vec3 attenuation_color{1.0F};
        float dispersion = 0.0F;
        PbrTexture texture;           ///< In red.
        PbrTexture thickness_texture; ///< In green.
    };

    std::optional<float> ior; ///< Without one it is 1.5.
    std::optional<Specular> specular;
    std::optional<SpecularGlossiness> specular_glossiness;
    std::optional<Clearcoat> clearcoat;
    std::optional<Sheen> sheen;
    std::optional<Iridescence> iridescence;
    std::optional<Anisotropy> anisotropy;
    std::optional<Transmission> transmission;
};

/// Makes a material that the built-in shader draws. Fails on a number that is not finite, or on too
/// many textures in the layers.
[[nodiscard]] Result<Material> make_material(const Pbr& pbr);

/// The layout of those materials that have no layers. Its parameters are named as `PbrBlock`'s
/// fields, and its textures as `Pbr`'s. A texture `t` is mapped by the parameters `t_matrix` and
/// `t_offset`.
[[nodiscard]] const MaterialLayoutRef& pbr_layout();

/// The layout of the others. It starts as that one does, with the same bytes and slots, and goes on
/// with parameters such as `ior`, `clearcoat` and `sheen_color`.
[[nodiscard]] const MaterialLayoutRef& layered_pbr_layout();

/// The first texture slots of both layouts.
enum class PbrSlot : std::uint8_t { BaseColor, MetallicRoughness, Normal, Occlusion, Emissive };
inline constexpr std::size_t pbr_slot_count = 5;

/// The first bytes of both layouts' parameter blocks, for renderers.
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
