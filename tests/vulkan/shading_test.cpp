#include "fixture.hpp"

#include <numbers>

namespace stillframe::test {
namespace {

constexpr Transform whole_view{.scale = {4, 4, 1}};
/// The centre of the pixel that holds the origin.
constexpr glm::dvec3 middle{1.0 / 32, -1.0 / 32, 0};

/// Appendix B of the glTF specification, term by term, times the cosine of the light's angle.
glm::vec4 specified(const Pbr& pbr, const glm::dvec3& n, const glm::dvec3& l, double illuminance) {
    const glm::dvec3 v{0, 0, 1};
    const glm::dvec3 h = glm::normalize(l + v);
    const glm::dvec3 base(pbr.base_color);
    const double a2 = std::pow(pbr.roughness, 4);
    const double n_l = glm::dot(n, l);
    const double n_v = glm::dot(n, v);
    const double distribution =
        a2 / (std::numbers::pi * std::pow(std::pow(glm::dot(n, h), 2) * (a2 - 1) + 1, 2));
    const double visibility = 0.5 / (n_v * std::sqrt(a2 + (1 - a2) * n_l * n_l) +
                                     n_l * std::sqrt(a2 + (1 - a2) * n_v * n_v));
    const double specular = distribution * visibility;
    const double schlick = std::pow(1 - glm::dot(v, h), 5);
    const double fresnel = 0.04 + 0.96 * schlick;
    const glm::dvec3 dielectric = (1 - fresnel) * base / std::numbers::pi + fresnel * specular;
    const glm::dvec3 metal = specular * (base + (1.0 - base) * schlick);
    return {glm::mix(dielectric, metal, double{pbr.metallic}) * n_l * illuminance, 1.0};
}

Light lamp(LightKind kind, float candela) {
    return {.kind = kind, .intensity = candela, .casts_shadows = false};
}

TEST(Shading, AWhiteFurnaceGainsNoEnergy) {
    for (const float metallic : {0.0F, 0.5F, 1.0F}) {
        for (const float roughness : {0.0F, 0.3F, 0.7F, 1.0F}) {
            Studio studio;
            studio.set_sky(0.5F);
            studio.lens.style.background = Background::Sky;
            studio.add(ball(), {.metallic = metallic, .roughness = roughness},
                       {.scale = glm::vec3(3.8F)});
            // 0.5 is 187.5 in sRGB. A white ball must vanish against it, out to its very edge.
            const vulkan::Picture picture = studio.shoot().picture;
            for (std::size_t i = 0; i < picture.rgba.size(); i += 4) {
                ASSERT_NEAR(picture.rgba[i], 187.5, 0.5) << metallic << ", " << roughness;
            }
        }
    }
}

TEST(Shading, AKnownLightOnAKnownSurfaceGivesTheSpecifiedValue) {
    const glm::quat tilt = turned(25, {1, 0, 0});
    for (const glm::dvec3 from : {glm::dvec3{0, 0, 1}, {1, -1, 2}, {0, -3, 0.2}}) {
        for (const glm::vec2 finish : {glm::vec2{0, 1}, {0, 0.4F}, {1, 0.65F}, {0.5F, 0.6F}}) {
            const Pbr pbr{
                .base_color = {0.8F, 0.4F, 0.1F, 1}, .metallic = finish.x, .roughness = finish.y};
            Studio studio;
            studio.add(quad(), pbr, {.rotation = tilt});
            studio.shine({.intensity = 2.0F, .casts_shadows = false}, from);
            const glm::vec4 expected =
                specified(pbr, tilt * glm::vec3(0, 0, 1), glm::normalize(from), 2.0);
            ASSERT_LT(expected.r, 1.0F);
            EXPECT_TRUE(near(studio.shoot().at(0, 0), expected, 0.005F));
        }
    }
}

TEST(Shading, APointLightFallsOffWithTheSquareAndEndsAtItsRange) {
    Studio studio;
    studio.add(quad(), {}, whole_view);
    Light light = lamp(LightKind::Point, 2.0F);
    const LightId id = studio.shine(light, middle + glm::dvec3(0, 0, 1.5));
    const auto expected = [](double share) {
        return specified({}, {0, 0, 1}, {0, 0, 1}, share * 2.0 / 2.25);
    };
    EXPECT_TRUE(near(studio.shoot().at(middle), expected(1.0), 0.004F));

    light.range = 2.0F;
    ok(studio.scene.set_light(id, light));
    const Shot shot = studio.shoot();
    EXPECT_TRUE(near(shot.at(middle), expected(1.0 - std::pow(0.75, 4)), 0.004F));
    EXPECT_GT(shot.at(1.1, 0).r, 0.01F);
    EXPECT_EQ(shot.at(1.5, 0), black);
}

TEST(Shading, ASpotLightFadesBetweenItsCones) {
    const auto lit_by = [](const Light& light) {
        Studio studio;
        studio.add(quad(), {}, whole_view);
        studio.shine(light, {0, 0, 2});
        return studio.shoot();
    };
    Light spot = lamp(LightKind::Spot, 8.0F);
    spot.inner_cone = 0.2F;
    spot.outer_cone = 0.6F;
    const Shot cone = lit_by(spot);
    const Shot all_round = lit_by(lamp(LightKind::Point, 8.0F));

    const glm::dvec3 between = middle + glm::dvec3(0.75, 0, 0);
    const double cosine = 2.0 / glm::length(between - glm::dvec3(0, 0, 2));
    const double share = std::pow((cosine - std::cos(0.6)) / (std::cos(0.2) - std::cos(0.6)), 2);
    EXPECT_EQ(cone.at(0.2, 0), all_round.at(0.2, 0));
    EXPECT_NEAR(cone.at(between).r, share * all_round.at(between).r, 0.006);
    EXPECT_EQ(cone.at(1.5, 0), black);
}

TEST(Shading, EveryOneOfHundredsOfLightsCounts) {
    Studio studio;
    studio.add(quad(), {}, whole_view);
    for (int i = 0; i < 300; ++i) {
        studio.shine(lamp(LightKind::Point, 1.0F / 300), middle + glm::dvec3(0, 0, 1));
        studio.shine(lamp(LightKind::Directional, 1.0F / 300), {0, 0, 1});
    }
    EXPECT_TRUE(near(studio.shoot().at(middle), specified({}, {0, 0, 1}, {0, 0, 1}, 2.0), 0.004F));
}

TEST(Shading, LightsOfShortRangeReachEveryPixelThatTheyShould) {
    Studio studio;
    studio.lens.projection = Perspective{};
    studio.lens.size = {150, 90};
    studio.add(quad(), {}, {.scale = {20, 20, 1}});
    std::vector<glm::dvec3> places;
    for (int i = 0; i < 15; ++i) {
        const int row = i / 5;
        places.emplace_back(i % 5 * 1.9 - 3.8, row * 1.9 - 1.9, 0.3);
        Light light = lamp(LightKind::Point, 0.3F);
        light.range = 0.9F;
        studio.shine(light, places.back());
    }
    const Shot shot = studio.shoot();
    for (const glm::dvec3& place : places) {
        for (const glm::dvec2 step : {glm::dvec2{0.6, 0}, {-0.6, 0}, {0, 0.6}, {0, -0.6}}) {
            EXPECT_GT(shot.at(place.x + step.x, place.y + step.y).r, 0.02F);
        }
        EXPECT_EQ(shot.at(place.x + 0.7, place.y + 0.7), black);
    }
}

TEST(Shading, MetalMirrorsTheSkyAboveAndTheGroundBelow) {
    Studio studio;
    ok(studio.scene.set_sky({.zenith = blue, .horizon = green, .ground = red}));
    studio.add(ball(), {.metallic = 1.0F, .roughness = 0.0F}, {.scale = glm::vec3(3.8F)});
    const Shot shot = studio.shoot();
    EXPECT_TRUE(near(shot.at(0, 1.34), blue, 0.02F));
    EXPECT_TRUE(near(shot.at(0, -1.34), red, 0.02F));
    EXPECT_GT(shot.at(0, 0.01).g, 0.8F);
}

TEST(Shading, EmissionIsExposedAndUnlitColourIsNot) {
    Studio studio;
    studio.lens.style.post.exposure = 1e-5F;
    studio.add(quad(), {.base_color = black, .emissive = {80'000, 20'000, 0}},
               {.position = {-1, 0, 0}});
    studio.add(quad(), unlit(grey(0.3F)), {.position = {1, 0, 0}});
    studio.shine({.intensity = 1e5F, .casts_shadows = false}, {1, 0, -1});
    const Shot shot = studio.shoot();
    EXPECT_TRUE(near(shot.at(-1, 0), {0.8F, 0.2F, 0, 1}));
    EXPECT_TRUE(near(shot.at(1, 0), grey(0.3F)));
}

TEST(Shading, TexturesGiveMetalnessRoughnessOcclusionAndEmission) {
    const auto texel = [](std::uint8_t r, std::uint8_t g, std::uint8_t b) {
        return PbrTexture{ok(Texture::create(
            {.size = {1, 1}, .color_space = ColorSpace::Linear, .rgba = {r, g, b, 255}}))};
    };
    const auto lit = [](const Pbr& pbr, float sky) {
        Studio studio;
        studio.set_sky(sky);
        studio.add(quad(), pbr);
        studio.shine({.intensity = 1.0F, .casts_shadows = false}, {1, 0, 2});
        return studio.shoot().at(0, 0);
    };
    const Pbr textured{.metallic = 1.0F,
                       .emissive = {0.5F, 0.5F, 0.5F},
                       .occlusion_strength = 0.5F,
                       .metallic_roughness_texture = texel(0, 153, 51),
                       .occlusion_texture = texel(0, 255, 255),
                       .emissive_texture = texel(102, 0, 0)};
    const Pbr plain{.metallic = 0.2F, .roughness = 0.6F, .emissive = {0.2F, 0, 0}};
    EXPECT_TRUE(near(lit(textured, 0.4F), lit(plain, 0.2F)));
}

TEST(Shading, HazeTradesLightForTheHorizonsByTheMetre) {
    Studio studio;
    ok(studio.scene.set_sky({.horizon = blue, .haze = 0.1F}));
    studio.add(quad(), unlit(red));
    const float clear = std::pow(0.9F, 5.0F);
    EXPECT_TRUE(near(studio.shoot().at(0, 0), {clear, 0, 1 - clear, 1}));
}

TEST(Shading, BaseColourAndNormalPicturesIgnoreLightAndPostProcessing) {
    Studio studio;
    studio.lens.style.post = {.exposure = 9.0F, .saturation = 0.0F, .vignette = 1.0F};
    studio.add(quad(), {.base_color = {0.9F, 0.2F, 0.02F, 1}},
               {.rotation = turned(30, {0, 1, 0}), .scale = glm::vec3(4.0F)});
    studio.lens.style.shading = Shading::BaseColor;
    EXPECT_TRUE(near(studio.shoot().at(1.5, 1.5), {0.9F, 0.2F, 0.02F, 1}, 0.005F));

    studio.lens.style.shading = Shading::Normal;
    const vulkan::Picture normals = studio.shoot().picture;
    const std::uint8_t* bytes = &normals.rgba[4 * (32 * 64 + 32)];
    EXPECT_TRUE(near(glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0F,
                     {0.75F, 0.5F, 0.933F, 1}, 0.004F));
}

TEST(Shading, LinesAndPointsWithoutNormalsShowTheirColourAndTheirEmission) {
    for (const Topology topology : {Topology::Lines, Topology::Points}) {
        for (const bool is_unlit : {false, true}) {
            Studio studio;
            studio.add(
                {.topology = topology, .positions = {{0.03125F, 0.03125F, 0}, {0.03125F, 1, 0}}},
                {.base_color = {0.5F, 0, 0, 1}, .emissive = {0, 1, 0}, .unlit = is_unlit});
            // How much of the pixel they cover is up to the rasteriser.
            const glm::vec4 found = studio.shoot().at(0.03, 0.03);
            EXPECT_GT(found.r, 0.1F);
            EXPECT_NEAR(found.g, is_unlit ? 0.0F : 2 * found.r, 0.02F);
        }
    }
}

TEST(Shading, AnObjectOfAnyScaleIsLitAsAtScaleOne) {
    const Pbr bumpy{
        .roughness = 0.5F,
        .normal_texture = {ok(Texture::create({.size = {1, 1}, .rgba = {160, 140, 240, 255}}))}};
    const auto colors = [&](float scale) {
        Studio studio;
        const double far = scale;
        studio.lens.projection = Orthographic{4 * scale, 0.1F * scale, 20 * scale};
        ok(studio.scene.teleport(studio.camera, {.position = {0, 0, 5 * far}}));
        studio.shine({.casts_shadows = false}, {1, 2, 3});
        MeshDesc with_tangents = quad();
        with_tangents.tangents.assign(4, {1, 0, 0, 1});
        const std::array meshes{ball(), cube(), quad(), with_tangents};
        const auto place = [&](std::size_t i) {
            return glm::dvec3(i % 2 == 0 ? -1 : 1, i < 2 ? -1 : 1, 0) * far;
        };
        for (std::size_t i = 0; i < meshes.size(); ++i) {
            studio.add(meshes[i], i < 2 ? Pbr{} : bumpy,
                       {place(i), turned(20, {0, 1, 0}), glm::vec3(i == 3 ? -1 : 1, 1, 1) * scale});
        }
        const Shot shot = studio.shoot();
        return std::array{shot.at(place(0) * 0.98), shot.at(place(1) * 0.98),
                          shot.at(place(2) * 0.98), shot.at(place(3) * 0.98)};
    };
    const auto expected = colors(1.0F);
    for (const float scale : {1e-10F, 1e-5F, 1e10F, 1e11F}) {
        const auto found = colors(scale);
        for (std::size_t i = 0; i < found.size(); ++i) {
            EXPECT_GT(expected[i].r, 0.1F);
            EXPECT_TRUE(near(found[i], expected[i])) << scale << ' ' << i;
        }
    }
}

TEST(Shading, ThousandsOfLightsWithNoRangeAddUpEvenOnTheStrictestDevice) {
    Studio studio;
    studio.lens.size = {1024, 32};
    studio.add(quad(), {}, {.scale = {0.5F, 0.5F, 1}});
    Light lamp{.kind = LightKind::Point, .intensity = 2.0F, .casts_shadows = false};
    studio.shine({.kind = LightKind::Point,
                  .color = red,
                  .intensity = 0.2F,
                  .range = 1.0F,
                  .casts_shadows = false},
                 {0, 0, 0.5});
    const LightId first = studio.shine(lamp, {0, 0, 2});
    const Shot one = studio.shoot();

    constexpr int lamps = 3000;
    lamp.intensity /= lamps;
    ok(studio.scene.set_light(first, lamp));
    for (int i = 1; i < lamps; ++i) {
        studio.shine(lamp, {0, 0, 2});
    }
    vulkan::Renderer strict =
        ok(vulkan::create_probed(validated({.samples = 1}), {.strict = true}));
    const Snapshot frame = studio.frame();
    EXPECT_TRUE(near(Shot{frame, ok(strict.render(frame))}.at(0, 0), one.at(0, 0)));
    EXPECT_GT(one.at(0, 0).g, 0.1F);
    EXPECT_GT(one.at(0, 0).r, one.at(0, 0).g + 0.1F);
}

} // namespace
} // namespace stillframe::test
