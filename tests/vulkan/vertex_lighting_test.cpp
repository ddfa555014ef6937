#include "fixture.hpp"

namespace stillframe::test {
namespace {

Shot shoot_with(Studio& studio, Shading shading) {
    studio.lens.style.shading = shading;
    return studio.shoot();
}

TEST(VertexLighting, AFineMeshLooksAsItDoesWhenLitAtEachPixel) {
    Studio studio;
    ok(studio.scene.set_sky({}));
    studio.shine({.intensity = 1, .casts_shadows = false}, {1, 2, 2});
    studio.shine({.color = {1, 0, 0}, .intensity = 1, .casts_shadows = false}, {-1, 0, 1});
    studio.shine({.kind = LightKind::Point, .intensity = 9, .casts_shadows = false}, {0, -4, 3});
    const TextureRef stripes =
        ok(Texture::create({.size = {2, 1}, .rgba = {255, 40, 40, 255, 40, 40, 255, 255}}));
    MeshDesc striped = ball();
    std::ranges::transform(striped.positions, std::back_inserter(striped.uv_sets.emplace_back()),
                           [](const glm::vec3& at) { return glm::vec2(3.0F * at); });
    studio.add(striped, {.base_color_texture = {stripes}},
               {{1, 0, 0}, {1, 0, 0, 0}, glm::vec3(1.8F)});
    studio.add(ball(), {.base_color = {0.2F, 0.7F, 0.4F, 1}, .emissive = {0.2F, 0, 0}},
               {{-1, 0, 0}, {1, 0, 0, 0}, glm::vec3(1.8F)});

    const Shot cheap = shoot_with(studio, Shading::LitPerVertex);
    const Shot full = shoot_with(studio, Shading::Lit);
    for (const double x : {-1.5, -1.0, -0.6, 0.5, 0.8, 1.1, 1.4}) {
        for (const double y : {-0.5, 0.0, 0.5}) {
            EXPECT_TRUE(near(cheap.at(x, y), full.at(x, y), 0.02F)) << x << ", " << y;
        }
    }
}

TEST(VertexLighting, ALampLightsOnlyTheVerticesUnlessTheSurfaceHasTwoSides) {
    for (const bool double_sided : {false, true}) {
        Studio studio;
        // Its corners are outside the view, and each is 45 degrees and 6 m from the lamp.
        studio.add(quad(), {.surface = {.double_sided = double_sided}}, {.scale = {6, 6, 1}});
        studio.shine({.kind = LightKind::Point, .intensity = 36, .casts_shadows = false},
                     {0, 0, std::sqrt(18.0)});
        const float centre = shoot_with(studio, Shading::LitPerVertex).at(0, 0).r;
        EXPECT_NEAR(centre, (double_sided ? 2.0F : std::sqrt(0.5F)) / 3.1416F, 0.025F);
    }
}

TEST(VertexLighting, TheFirstSunsShadowsAreAsSharpAsEverAndNoOtherLightHasAny) {
    Studio studio;
    studio.lens.cascades = {.count = 1, .distance = 8};
    studio.set_sky(0.1F);
    studio.add(quad(), {.base_color = {0.9F, 0.5F, 0.1F, 1}}, {.scale = {4, 4, 1}});
    studio.add(quad(), {}, {{-2, 0, 2}});
    studio.shine({.shadow_resolution = 256}, {-1, 0, 1});
    const Shot cheap = shoot_with(studio, Shading::LitPerVertex);
    const Shot full = shoot_with(studio, Shading::Lit);
    EXPECT_LT(cheap.at(0, 0).r, 0.25F * cheap.at(1, 0).r);
    EXPECT_LE(greatest_difference(cheap.picture, full.picture), 1);

    studio.shine({.shadow_resolution = 64}, {1, 0, 1});
    studio.shine({.kind = LightKind::Spot, .shadow_resolution = 64}, {0, 0, 3});
    studio.lens.style.shading = Shading::LitPerVertex;
    EXPECT_EQ(studio.frame().views().size(), 2U);
}

} // namespace
} // namespace stillframe::test
