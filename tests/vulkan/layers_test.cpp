#include "slow_device.hpp"

#include <numbers>

namespace stillframe::test {
namespace {

constexpr float pi_f = std::numbers::pi_v<float>;

template <class Radiance>
EnvironmentRef environment_of(const Radiance& radiance) {
    EnvironmentDesc desc{.size = {128, 64}};
    for (int i = 0; i < 128 * 64; ++i) {
        const glm::vec2 at = (glm::vec2(i % 128, i / 128) + 0.5F) * (pi_f / 64);
        desc.radiance.push_back(radiance(glm::vec3(-std::cos(at.x) * std::sin(at.y), std::cos(at.y),
                                                   -std::sin(at.x) * std::sin(at.y))));
    }
    return ok(Environment::create(desc));
}

/// Each direction's colour is the direction itself, from 0 to 1.
const EnvironmentRef& compass() {
    static const auto made = environment_of([](glm::vec3 to) { return 0.5F + 0.5F * to; });
    return made;
}

TEST(Environments, AreTheBackgroundAMirrorsImageAndAMatteSurfacesLight) {
    Studio studio;
    studio.lens.style.background = Background::Sky;
    studio.add(ball(), {.metallic = 1, .roughness = 0},
               {.position = {-1, 0, 0}, .scale = glm::vec3(2)});
    studio.add(quad(), {.specular = {{.factor = 0}}}, {.position = {1, 0, 0}});
    ok(studio.scene.set_sky({.environment = compass()}));
    const Shot shot = studio.shoot();
    EXPECT_TRUE(near(shot.at(1, 1.5), {0.5F, 0.5F, 0, 1}));
    EXPECT_TRUE(near(shot.at(-1, 0), {0.5F, 0.5F, 1, 1}, 0.05F));
    EXPECT_TRUE(near(shot.at(-1, 0.7), {0.5F, 1, 0.5F, 1}, 0.05F));
    // A cosine lobe keeps two thirds of a gradient.
    EXPECT_TRUE(near(shot.at(1, 0), {0.5F, 0.5F, 0.833F, 1}));

    ok(studio.scene.set_sky(
        {.environment = compass(), .rotation = turned(90, {0, 1, 0}), .intensity = 0.5F}));
    const Shot after = studio.shoot();
    EXPECT_TRUE(near(after.at(1, 1.5), {0.5F, 0.25F, 0.25F, 1}));
    EXPECT_TRUE(near(after.at(1, 0), {0.083F, 0.25F, 0.25F, 1}));
}

TEST(Environments, KeepTheEnergyOfASmallSun) {
    // It covers 0.031 sr, and is far brighter than a half float can be.
    const auto sun = [](glm::vec3 to) { return glm::vec3(to.z > 0.995F ? 1e6F : 0.0F); };
    Studio studio;
    studio.lens.style.post.exposure = 5e-5F;
    ok(studio.scene.set_sky({.environment = environment_of(sun)}));
    studio.add(quad(), {.specular = {{.factor = 0}}});
    EXPECT_NEAR(studio.shoot().at(0, 0).r, 1e6 * 5e-5 * 0.0314 / pi_f, 0.05);
}

TEST(Layers, GainNoEnergyInAWhiteFurnace) {
    const std::vector<Pbr> materials{
        {.ior = 2.4F},
        {.specular = {{.color = {9, 9, 9}}}},
        {.specular_glossiness = {{.specular = glm::vec3(0.5F), .glossiness = 0.5F}}},
        {.clearcoat = {{.factor = 1, .roughness = 0.3F}}},
        {.sheen = {{.color = {1, 1, 1}, .roughness = 0.3F}}},
        {.iridescence = {{.factor = 1}}},
        {.anisotropy = {{.strength = 1}}},
        {.transmission = {{.factor = 1, .thickness = 0.2F, .dispersion = 2}}}};
    Studio studio;
    studio.lens.size = {24, 24};
    studio.lens.style.background = Background::Sky;
    ok(studio.scene.set_sky({.environment = environment_of([](auto) { return glm::vec3(0.5F); })}));
    MeshDesc mapped = ball();
    for (std::vector<glm::vec2>& uvs = mapped.uv_sets.emplace_back();
         const auto& at : mapped.positions) {
        uvs.emplace_back(at);
    }
    for (std::size_t i = 0; i < materials.size(); ++i) {
        std::vector<ObjectId> balls;
        for (const int corner : {0, 1, 2, 3}) {
            Pbr material = materials[i];
            material.metallic = corner % 2 == 0 ? 0.0F : 1.0F;
            material.roughness = corner < 2 ? 0.1F : 0.9F;
            balls.push_back(studio.add(
                mapped, material,
                {.position = {corner % 2 * 2 - 1, corner / 2 * 2 - 1, 0}, .scale = glm::vec3(2)}));
        }
        const vulkan::Picture picture = studio.shoot().picture;
        for (std::uint32_t pixel = 0; pixel < 24 * 24; ++pixel) {
            const glm::vec4 color = color_at(picture, {pixel % 24, pixel / 24});
            ASSERT_LT(std::max({color.r, color.g, color.b}), 0.51F) << i;
            ASSERT_GT(std::max({color.r, color.g, color.b}), 0.44F) << i;
        }
        ok(studio.scene.destroy(balls));
    }
}

/// Of a square that faces the camera, under a sun of 1 lux at that angle from its normal.
float sunlit(const Pbr& material, float degrees = 0, const glm::vec3& axis = {0, 1, 0}) {
    Studio studio;
    studio.add(quad(), material);
    studio.shine({.intensity = 1, .casts_shadows = false},
                 turned(degrees, axis) * glm::vec3(0, 0, 1));
    return studio.shoot().at(0, 0).g;
}

TEST(Layers, ReflectASunAsTheirFormulasSay) {
    // Head on, GGX gives the reflectance over 4 π α², and a roughness of 1/2 is an α of 1/4.
    const float peak = 16 / (4 * pi_f);
    const Pbr plain{.base_color = black, .roughness = 0.5F};
    const auto with = [&](auto member, const auto& layer) {
        Pbr material = plain;
        material.*member = layer;
        return material;
    };
    EXPECT_NEAR(sunlit(with(&Pbr::ior, 2.0F)), peak / 9, 0.003);
    EXPECT_NEAR(sunlit(with(&Pbr::specular, Pbr::Specular{0.5F, {0, 10, 0}})), peak * 0.2, 0.004);
    EXPECT_NEAR(
        sunlit(with(&Pbr::specular_glossiness, Pbr::SpecularGlossiness{{0, 0.3F, 0}, 0.5F})),
        peak * 0.3, 0.005);
    EXPECT_NEAR(sunlit(with(&Pbr::clearcoat, Pbr::Clearcoat{1, 0.3F})),
                0.96 * 0.04 * peak + 0.04 / (4 * pi_f * 0.0081), 0.006);

    // With a roughness of 1, Charlie's distribution is 3 sin θ / 2π. Its visibility is 1/4 here.
    Pbr cloth = with(&Pbr::sheen, Pbr::Sheen{{1, 1, 1}, 1});
    cloth.specular = {.factor = 0};
    EXPECT_NEAR(sunlit(cloth, 60), 3 * 0.5 / (2 * pi_f) / 4 * 0.5, 0.001);

    // A film of a quarter wave cancels green, and one of half a wave is as if it were not there.
    const auto film = [&](float waves) {
        return sunlit(with(&Pbr::iridescence, Pbr::Iridescence{1, 1.3F, 0, waves * 550 / 1.3F}));
    };
    EXPECT_NEAR(film(0.25F), peak * 0.0035, 0.002);
    EXPECT_NEAR(film(0.5F), peak * 0.04, 0.004);
}

TEST(Layers, StretchAHighlightAlongTheGrain) {
    Pbr brushed{.metallic = 1, .roughness = 0.5F, .anisotropy = {{.strength = 0.6F}}};
    const float along = 0.25F + 0.75F * 0.36F;
    EXPECT_NEAR(sunlit(brushed), 1 / (4 * pi_f * along * 0.25F), 0.01);
    const float sideways = sunlit(brushed, 50);
    EXPECT_GT(sideways, 3 * sunlit(brushed, 50, {1, 0, 0}));
    brushed.anisotropy->rotation = pi_f / 2;
    EXPECT_NEAR(sunlit(brushed, 50, {1, 0, 0}), sideways, 0.01);
}

TEST(Layers, ReadTheirOwnChannelsOfSharedTextures) {
    const TextureRef texel = ok(Texture::create({.size = {1, 1}, .rgba = {255, 128, 0, 64}}));
    const Pbr textured{
        .base_color = black,
        .specular = {{.color = {0, 20, 0}, .texture = {texel}, .color_texture = {texel}}},
        .clearcoat = {{1, 0.6F, 1, {texel}, {texel}}}};
    const Pbr by_numbers{.base_color = black,
                         .specular = {{64.0F / 255, {0, 20 * 0.216F, 0}}},
                         .clearcoat = {{1, 0.6F * 128 / 255}}};
    EXPECT_EQ(ok(make_material(textured)).textures().size(), 2U);
    EXPECT_NEAR(sunlit(textured), sunlit(by_numbers), 0.005);
    EXPECT_EQ(ok(make_material({})).layout(), pbr_layout());
}

Pbr glass(const glm::vec4& color, Pbr::Transmission transmission = {.factor = 1}) {
    return {.base_color = color,
            .roughness = 0,
            .specular = {{.factor = 0}},
            .transmission = transmission};
}

TEST(Glass, TintsAndAttenuatesWhatIsBehindItBlendedSurfacesAndOtherGlassIncluded) {
    Studio studio;
    studio.add(quad(), unlit(white), {.position = {0, 0, -3}, .scale = {4, 4, 1}});
    studio.add(quad(), unlit({1, 0, 1, 0.5F}, {AlphaMode::Blend}), {.position = {-1, 1, -2}});
    studio.add(quad(), glass({1, 1, 0.5F, 1}), {.position = {-1, 0, -1}, .scale = {1, 4, 1}});
    studio.add(quad(), glass({0.5F, 1, 1, 1}), {.position = {0, 1, 0}, .scale = {4, 1, 1}});
    // Twice the scale makes it 1 m thick, which is two of its attenuation distances.
    studio.add(quad(), glass(white, {1, 0.5F, 0.5F, {0.5F, 1, 0.8F}}),
               {.position = {1, -1, 0}, .scale = glm::vec3(2)});
    const Shot shot = studio.shoot();
    EXPECT_TRUE(near(shot.at(-1, 0), {1, 1, 0.5F, 1}));
    EXPECT_TRUE(near(shot.at(-1, 1), {0.5F, 0.5F, 0.5F, 1}));
    EXPECT_TRUE(near(shot.at(1, -1), {0.25F, 1, 0.64F, 1}));
}

TEST(Glass, ShowsEveryPaneOfADeepStackThatIsOneDraw) {
    Studio studio;
    studio.add(quad(), unlit(white), {.position = {0, 0, -3}, .scale = {4, 4, 1}});
    const Appearance pane{
        .mesh = ok(studio.scene.add_mesh(ok(Mesh::create(quad())))),
        .material = ok(studio.scene.add_material(ok(make_material(glass({0.9F, 0.8F, 1, 1})))))};
    // They fan out, so that each place is under a different number of them.
    for (int i = 0; i < 8; ++i) {
        ok(studio.scene.create(
            {.appearance = pane,
             .transform = {.position = {0.25 * i - 1, 0.5, 0.1 * i}, .scale = {2, 1, 1}}}));
    }
    const Shot shot = studio.shoot();
    for (int depth = 1; depth <= 8; ++depth) {
        const glm::vec4 left =
            glm::pow(glm::vec4(0.9F, 0.8F, 1, 1), glm::vec4(static_cast<float>(depth)));
        EXPECT_TRUE(near(shot.at(0.25 * depth - 2.125, 0.5), left)) << depth;
    }
}

TEST(Glass, BlursAPartThatWasCapturedAgainAsItWouldTheWhole) {
    const auto frosted_over = [](const Pbr& patch, Extent size) {
        Studio studio;
        studio.lens.size = size;
        studio.add(quad(), unlit(white), {.position = {0, 0, -3}, .scale = {9, 9, 1}});
        studio.add(quad(), patch, {.position = {0.7, -0.4, -1}});
        Pbr frosted = glass(white);
        frosted.roughness = 0.6F;
        studio.add(quad(), frosted, {.scale = {4, 4, 1}});
        return studio.shoot().picture;
    };
    for (const Extent size : {Extent{64, 64}, {60, 53}}) {
        const vulkan::Picture whole = frosted_over(unlit(red), size);
        const vulkan::Picture parts = frosted_over(glass(red), size);
        for (std::uint32_t i = 0; i < size.width * size.height; ++i) {
            const glm::uvec2 at{i % size.width, i / size.width};
            ASSERT_TRUE(near(color_at(parts, at), color_at(whole, at))) << i;
        }
    }
}

TEST(Glass, ShowsEachKindOfBackground) {
    Studio studio;
    studio.add(quad(), glass({1, 0.5F, 0, 1}));
    studio.set_sky(0.8F);
    studio.lens.style.background_color = glm::vec3(0.4F);
    EXPECT_TRUE(near(studio.shoot().at(0, 0), {0.4F, 0.2F, 0, 1}));
    studio.lens.style.background = Background::Sky;
    EXPECT_TRUE(near(studio.shoot().at(0, 0), {0.8F, 0.4F, 0, 1}));
    studio.lens.style.background = Background::Transparent;
    EXPECT_NEAR(studio.shoot().at(0, 0).a, 0.5, 0.01);
}

TEST(Glass, BendsLightBySnellsLawAndBlueTheMost) {
    Studio studio;
    studio.add(quad(), unlit(white), {.position = {-2, 0, -3}, .scale = {4, 4, 1}});
    // At 45°, an index of 1.5 turns a ray by 16.9°, and 1.25 and 1.75 turn it by 10.6° and 21.2°.
    studio.add(quad(), glass(white, {.factor = 1, .thickness = 0.5F, .dispersion = 20}),
               {.rotation = turned(45, {0, 1, 0}), .scale = glm::vec3(4)});
    const Shot shot = studio.shoot();
    for (const auto& [channel, degrees] : {std::pair{0, 10.6}, {1, 16.9}, {2, 21.2}}) {
        const double edge = 2 * std::sin(glm::radians(degrees));
        EXPECT_GT(shot.at(edge - 0.1, 0)[channel], 0.9F) << channel;
        EXPECT_LT(shot.at(edge + 0.1, 0)[channel], 0.1F) << channel;
    }
}

} // namespace
} // namespace stillframe::test
