#include "filament/sky.hpp"

#include <stillframe/resource/light.hpp>

#include <filament/IndirectLight.h>
#include <filament/Scene.h>
#include <filament/Skybox.h>
#include <filament/Texture.h>

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace stillframe::bench {
namespace {

constexpr std::uint32_t sky_levels = 7;

/// By shares of the zenith's and the ground's colours, as in the renderer's sky.glsl.
glm::vec3 sky_color(float zenith, float ground) {
    const Sky sky;
    return sky.horizon + zenith * (sky.zenith - sky.horizon) + ground * (sky.ground - sky.horizon);
}

/// The six faces, in OpenGL's order.
std::vector<glm::vec3> sky_texels(std::uint32_t side) {
    std::vector<glm::vec3> texels;
    for (int face = 0; face < 6; ++face) {
        for (std::uint32_t i = 0; i < side * side; ++i) {
            const glm::vec2 at =
                (glm::vec2(i % side, i / side) + 0.5F) * (2.0F / float(side)) - 1.0F;
            const float height = face / 2 == 1 ? float(5 - 2 * face) : -at.y;
            const float up = height / std::sqrt(1.0F + glm::dot(at, at));
            texels.push_back(sky_color(1.0F - std::pow(1.0F - std::max(up, 0.0F), 3.0F),
                                       1.0F - std::pow(1.0F + std::min(up, 0.0F), 16.0F)));
        }
    }
    return texels;
}

} // namespace

void add_default_sky(filament::Engine& engine, filament::Scene& scene) {
    using filament::Texture;
    constexpr std::uint32_t widest = 1U << (sky_levels - 1);
    Texture* cube = Texture::Builder()
                        .width(widest)
                        .height(widest)
                        .levels(sky_levels)
                        .sampler(Texture::Sampler::SAMPLER_CUBEMAP)
                        .format(Texture::InternalFormat::R11F_G11F_B10F)
                        .build(engine);
    for (std::uint32_t level = 0; level < sky_levels; ++level) {
        const std::vector<glm::vec3> texels = sky_texels(widest >> level);
        const std::size_t bytes = std::span(texels).size_bytes();
        cube->setImage(engine, level,
                       {texels.data(), bytes, Texture::Format::RGB, Texture::Type::FLOAT},
                       Texture::FaceOffsets(bytes / 6));
        engine.flushAndWait();
    }
    // Filament's first harmonic is a constant, and its second is multiplied by the normal's y.
    const glm::vec3 level = sky_color(0.375F, 0.4706F);
    const glm::vec3 slope = sky_color(0.45F, -0.4967F) - sky_color(0, 0);
    const std::array<filament::math::float3, 4> harmonics{
        {{level.r, level.g, level.b}, {slope.r, slope.g, slope.b}, {0, 0, 0}, {0, 0, 0}}};
    scene.setIndirectLight(filament::IndirectLight::Builder()
                               .reflections(cube)
                               .irradiance(2, harmonics.data())
                               .intensity(1)
                               .build(engine));
    scene.setSkybox(filament::Skybox::Builder().environment(cube).build(engine));
}

} // namespace stillframe::bench
