#include "slow_device.hpp"

namespace stillframe::test {
namespace {

constexpr Surface blend_two_sided{.alpha = AlphaMode::Blend, .double_sided = true};

template <class Paint>
TextureRef painted(std::uint32_t side, const Paint& paint) {
    TextureDesc desc{.size = {side, side}};
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::uvec4 texel = paint(i % side, i / side);
        desc.rgba.insert(desc.rgba.end(), {std::uint8_t(texel.r), std::uint8_t(texel.g),
                                           std::uint8_t(texel.b), std::uint8_t(texel.a)});
    }
    return ok(Texture::create(desc));
}

glm::vec4 mean_of(const vulkan::Picture& picture) {
    glm::vec4 sum(0);
    for (std::uint32_t i = 0; i < picture.size.width * picture.size.height; ++i) {
        sum += color_at(picture, {i % picture.size.width, i / picture.size.width});
    }
    return sum / float(picture.size.width * picture.size.height);
}

/// Green where z is positive, and red elsewhere.
MeshDesc two_coloured(MeshDesc mesh) {
    for (const glm::vec3& position : mesh.positions) {
        mesh.colors.push_back(position.z > 0 ? green : red);
    }
    return mesh;
}

TEST(BlendOrder, AMeshsSolidPartsHideItsOwnFarOnes) {
    MeshDesc leaves = quad();
    for (std::size_t corner = 0; corner < 4; ++corner) {
        leaves.positions.push_back(leaves.positions[corner] - glm::vec3(0, 0, 1));
        leaves.positions[corner].z = 1;
    }
    leaves.indices.insert(leaves.indices.end(), {4, 5, 6, 4, 6, 7});
    leaves.normals = {};
    leaves.uv_sets = {};
    PlainStudio studio;
    studio.add(two_coloured(leaves), unlit(white, {AlphaMode::Blend}));
    EXPECT_EQ(studio.shoot().at(0, 0), green);
}

TEST(BlendOrder, ATwoSidedMeshDrawsItsBackFirst) {
    PlainStudio studio;
    studio.add(two_coloured(ball()), unlit({1, 1, 1, 0.8F}, blend_two_sided),
               {.scale = glm::vec3(4)});
    const Shot shot = studio.shoot();
    for (const double x : {-1.0, 1.0}) {
        EXPECT_TRUE(near(shot.at(x, 0.5), {0.16F, 0.8F, 0, 1}));
    }
}

TEST(BlendOrder, WhatIsInsideIsDrawnFirstAndMorphsAreFollowed) {
    PlainStudio studio;
    studio.add(cube(), unlit({0, 0, 1, 0.5F}, {AlphaMode::Blend}),
               {.position = {-1, 0, 0}, .scale = glm::vec3(2)});
    studio.add(cube(), unlit({1, 0, 0, 0.8F}, {AlphaMode::Blend}), {.position = {-1, 0, 0.3}});
    MeshDesc coming = quad();
    coming.morph_targets = {{.positions = std::vector(4, glm::vec3(0, 0, 1.2F))}};
    const ObjectId card =
        studio.add(coming, unlit({0, 0, 1, 0.5F}, {AlphaMode::Blend}), {.position = {1, 0, -1}});
    studio.add(quad(), unlit({1, 0, 0, 0.8F}, {AlphaMode::Blend}), {.position = {1, 0, 0}});
    const Shot shot = studio.shoot();
    EXPECT_TRUE(near(shot.at(-1, 0), {0.4F, 0, 0.5F, 1}));
    EXPECT_TRUE(near(shot.at(1, 0), {0.8F, 0, 0.1F, 1}));
    ok(studio.scene.set_morph_weights(card, std::array{1.0F}));
    EXPECT_TRUE(near(studio.shoot().at(1, 0), {0.4F, 0, 0.5F, 1}));
}

TEST(Filtering, MultisamplingReadsNoOtherCellOfAnAtlas) {
    MeshDesc tile = quad();
    for (glm::vec2& uv : tile.uv_sets[0]) {
        uv = 0.25F + 0.25F * uv;
    }
    const auto cell = [](auto x, auto y) {
        return glm::uvec4(x == 1 && y == 1 ? 0 : 255, 255, 0, 255);
    };
    const Sampler nearest{Filter::Nearest, Filter::Nearest, MipFilter::None};
    PlainStudio studio({64, 64});
    for (const float degrees : {7.0F, 31.0F, 62.0F}) {
        studio.add(tile, {.base_color_texture = {painted(4, cell), nearest}},
                   {.rotation = turned(degrees, {0, 0, 1}), .scale = glm::vec3(2.7F)});
    }
    const glm::vec4 mean = mean_of(studio.shoot().picture);
    EXPECT_EQ(mean.r, 0);
    EXPECT_GT(mean.g, 0.4F);
}

TEST(Filtering, ACutOutKeepsItsCoverageAndItsColourInTheDistance) {
    for (const std::uint32_t solid : {1U, 3U, 6U}) {
        const auto blades = [=](auto x, auto) { return glm::uvec4(x % 8 < solid ? 255 : 0); };
        for (const AlphaMode mode : {AlphaMode::Mask, AlphaMode::Blend}) {
            PlainStudio studio({40, 40});
            studio.add(quad(), {.surface = {mode}, .base_color_texture = {painted(512, blades)}},
                       {.scale = {4, 4, 1}});
            EXPECT_NEAR(mean_of(studio.shoot().picture).g, solid / 8.0, 0.07) << solid;
        }
    }
}

TEST(Filtering, AFaintAlphaStillFailsItsTestInTheDistance) {
    PlainStudio studio;
    const auto faint = [](auto x, auto) { return glm::uvec4(255, 255, 255, 90 + x % 20); };
    studio.add(quad(), {.surface = {AlphaMode::Mask}, .base_color_texture = {painted(256, faint)}},
               {.scale = {4, 4, 1}});
    EXPECT_EQ(mean_of(studio.shoot().picture).g, 0);
}

TEST(Formats, HalfFloatsBlocksAndATexturesOwnLevelsAreRead) {
    const auto shown = [](const TextureDesc& desc, float scale) {
        PlainStudio studio;
        studio.add(quad(), {.base_color_texture = {ok(Texture::create(desc))}},
                   {.scale = glm::vec3(scale)});
        return studio.shoot().at(0.1, 0.1);
    };
    EXPECT_TRUE(near(shown({.size = {1, 1},
                            .rgba = {0, 0x38, 0, 0x34, 0, 0, 0, 0x3c},
                            .format = TextureFormat::Rgba16F},
                           4),
                     {0.5F, 0.25F, 0, 1}));

    // Each block is of one colour: red in the first level, and blue in the others.
    TextureDesc blocks{.size = {14, 14}, .format = TextureFormat::Bc1, .levels = 4};
    for (int block = 0; block < 16 + 4 + 1 + 1; ++block) {
        blocks.rgba.insert(blocks.rgba.end(),
                           {std::uint8_t(block < 16 ? 0 : 31), std::uint8_t(block < 16 ? 0xf8 : 0),
                            0, 0, 0, 0, 0, 0});
    }
    ASSERT_TRUE(shared_renderer().supports(TextureFormat::Bc1));
    EXPECT_EQ(shown(blocks, 8), red);
    EXPECT_EQ(shown(blocks, 1), blue);
    blocks.levels = 3;
    EXPECT_FALSE(Texture::create(blocks));

    PlainStudio studio;
    const TextureDesc astc{
        .size = {4, 4}, .rgba = std::vector<std::uint8_t>(16), .format = TextureFormat::Astc4x4};
    studio.add(quad(), {.base_color_texture = {ok(Texture::create(astc))}});
    EXPECT_EQ(shared_renderer().preflight(studio.frame(), studio.color()).has_value(),
              shared_renderer().supports(astc.format));
}

TEST(UnlitColours, ComeOutAsAuthoredBesideLitOnesThatAreToneMapped) {
    Studio studio;
    studio.lens.style.post = {.saturation = 0.5F, .vignette = 0.5F};
    studio.add(quad(), unlit(white), {.position = {-1, 1, 0}});
    studio.add(quad(), unlit({1, 0, 0.02F, 1}), {.position = {1, 1, 0}});
    studio.add(quad(), unlit({0, 1, 0, 0.5F}, {AlphaMode::Blend}), {.position = {1, -1, 0}});
    studio.add(quad(), unlit(white), {.position = {-1, -1, -1}});
    studio.add(quad(), {.base_color = black, .emissive = {1, 1, 1}}, {.position = {-1, -1, 0}});
    const Shot shot = studio.shoot();
    EXPECT_EQ(shot.at(-1, 1), white);
    EXPECT_TRUE(near(shot.at(1, 1), {1, 0, 0.02F, 1}, 0.002F));
    EXPECT_TRUE(near(shot.at(1, -1), {0, 0.5F, 0, 1}));
    EXPECT_LT(shot.at(-1, -1).r, 0.9F);
}

TEST(Lines, ShowOnTheFaceThatTheyLieInAndNotThroughOne) {
    const auto lit_pixels = [](double lift) {
        PlainStudio studio({64, 64});
        studio.lens.projection = Perspective{};
        const glm::quat tilt = turned(55, glm::normalize(glm::vec3(1, 0.4F, 0)));
        studio.add(quad(), unlit(blue), {.rotation = tilt, .scale = glm::vec3(4)});
        studio.add({.topology = Topology::Lines, .positions = {{-1.5, -1, 0}, {1.5, 0.7, 0}}},
                   unlit(red), {tilt * glm::vec3(0, 0, lift), tilt});
        return mean_of(studio.shoot().picture).r;
    };
    EXPECT_GT(lit_pixels(0), 0.9F * lit_pixels(0.1));
    EXPECT_EQ(lit_pixels(-0.5), 0);
}

TEST(LightBlockers, NoSunIsDroppedWhereCascadesMeet) {
    Studio studio;
    studio.lens.projection = Perspective{};
    studio.lens.cascades.distance = 20;
    ok(studio.scene.set_transform(studio.camera, look_at({0, -6, 4}, {0, 0, 0})));
    studio.add(quad(), {.specular = {{.factor = 0}}}, {.scale = {900, 900, 1}});
    for (const glm::vec4& color : {red, green, blue}) {
        studio.shine({.color = color, .intensity = 2, .shadow_resolution = 128}, {0, 1, 9});
    }
    const vulkan::Picture picture = studio.shoot().picture;
    for (std::uint32_t i = 0; i < 64 * 64; ++i) {
        ASSERT_TRUE(near(color_at(picture, {i % 64, i / 64}), grey(0.633F))) << i;
    }
}

TEST(LightBlockers, AHousingOrADomeLetsItsLightOutAndARoomDoesNot) {
    const auto floor_under = [](LightKind kind, Pbr shell, float size,
                                float housing_size = Light{}.housing_size) {
        Studio studio;
        studio.lens.cascades = {.count = 1, .distance = 8};
        studio.add(quad(), {}, {.scale = {4, 4, 1}});
        studio.shine(
            {.kind = kind, .intensity = 9, .shadow_resolution = 64, .housing_size = housing_size},
            {0, 0, 2});
        shell.surface.double_sided = true;
        studio.add(cube(), shell, {.position = {0, 0, 2}, .scale = glm::vec3(size)});
        return studio.shoot().at(1.2, 0).r;
    };
    EXPECT_GT(floor_under(LightKind::Point, {}, 0.2F), 0.3F);
    EXPECT_GT(floor_under(LightKind::Point, {.emissive = {1, 1, 1}}, 1), 0.3F);
    EXPECT_EQ(floor_under(LightKind::Point, {}, 1), 0);
    EXPECT_EQ(floor_under(LightKind::Point, {}, 0.2F, 0), 0);
    EXPECT_EQ(floor_under(LightKind::Point, {.emissive = glm::vec3(0.01F)}, 1), 0);
    const auto glowing_as = [](std::uint8_t texel) {
        const TextureRef map = ok(Texture::create({.size = {1, 1}, .rgba = {texel, 0, 0, 255}}));
        return Pbr{.emissive = {1, 1, 1}, .emissive_texture = {map}};
    };
    EXPECT_GT(floor_under(LightKind::Point, glowing_as(255), 1), 0.3F);
    EXPECT_EQ(floor_under(LightKind::Point, glowing_as(3), 1), 0);
    EXPECT_GT(floor_under(LightKind::Directional, unlit(blue), 50), 0.3F);
    EXPECT_EQ(floor_under(LightKind::Directional, {}, 50), 0);
}

TEST(LightBlockers, WhatIsPartlyClearCastsPartOfAShadow) {
    const auto light_through = [](const Pbr& pane) {
        Studio studio;
        studio.lens.cascades = {.count = 1, .distance = 8};
        studio.add(quad(), {}, {.scale = {4, 4, 1}});
        studio.add(quad(), pane, {.position = {-1.2, 0, 1.2}});
        studio.shine({.shadow_resolution = 256}, {-1, 0, 1});
        const Shot shot = studio.shoot();
        EXPECT_NEAR(shot.at(0, 0).r, shot.at(0.13, 0.07).r, 0.02);
        return shot.at(0, 0).r / shot.at(1.5, 0).r;
    };
    for (const float alpha : {0.25F, 0.5F, 0.75F}) {
        EXPECT_NEAR(light_through({.base_color = {1, 1, 1, alpha}, .surface = {AlphaMode::Blend}}),
                    1 - alpha, 0.03);
    }
    EXPECT_NEAR(light_through({.transmission = {{.factor = 1}}}), 1, 0.03);
    EXPECT_NEAR(light_through({.base_color = grey(0.5F), .transmission = {{.factor = 1}}}), 0.5,
                0.03);
}

} // namespace
} // namespace stillframe::test
