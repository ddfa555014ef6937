#include "slow_device.hpp"

#include <flat.frag.hpp>
#include <greedy.frag.hpp>
#include <show.frag.hpp>
#include <stray.frag.hpp>
#include <words.vert.hpp>

#include <gmock/gmock.h>

namespace stillframe::test {
namespace {

using vulkan::Canvas;
using vulkan::PassPoint;

constexpr std::array every_point{PassPoint::AfterOpaque, PassPoint::AfterBlended,
                                 PassPoint::AfterToneMapping};

void fill(Canvas& canvas, const glm::vec4& color, vulkan::PassDraw draw = {}) {
    draw.fragment = shaders::flat_frag;
    draw.constants = std::as_bytes(std::span(&color, 1));
    canvas.draw(draw);
}

void show(Canvas& canvas, const vulkan::PassInput& input, const glm::vec4& scale = white) {
    canvas.draw({.fragment = shaders::show_frag,
                 .inputs = {nullptr, nullptr, nullptr, input},
                 .constants = std::as_bytes(std::span(&scale, 1))});
}

Result<Shot> shoot_with(Studio& studio, const std::vector<vulkan::Pass>& passes,
                        vulkan::Renderer& renderer = shared_renderer()) {
    const Snapshot frame = studio.frame();
    return renderer
        .draw(frame, {{.camera = studio.camera, .read = {.color = true}, .passes = passes}})
        .map([&] {
            ok(renderer.wait_idle());
            return Shot{frame, picture_of(renderer.take_readbacks().at(0))};
        });
}

TEST(Passes, RunAtTheirPointsInTheirColourSpaces) {
    Studio studio;
    studio.add(quad(), unlit({0, 0, 1, 0.5F}, {AlphaMode::Blend}));
    const auto shown = [&](PassPoint point) {
        return ok(shoot_with(studio, {{point, [](Canvas& c) { fill(c, {0.5F, 0, 0, 1}); }}}))
            .at(0, 0);
    };
    EXPECT_TRUE(near(shown(PassPoint::AfterOpaque), {0.25F, 0, 0.5F, 1}));
    EXPECT_TRUE(near(shown(PassPoint::AfterBlended), {0.5F, 0, 0, 1}));
    EXPECT_TRUE(near(shown(PassPoint::AfterToneMapping), {0.214F, 0, 0, 1}));
}

TEST(Passes, ReadTheColourAndDepthAtEveryPointWithAnySamples) {
    Studio studio;
    studio.add(quad(), unlit({1, 1, 0, 1}), {.position = {-1, 1, 3}});
    vulkan::Renderer single = ok(create_renderer({.samples = 1}));
    for (vulkan::Renderer* renderer : {&shared_renderer(), &single}) {
        for (const PassPoint point : every_point) {
            const Shot color = ok(shoot_with(
                studio, {{point, [](Canvas& c) { show(c, c.color(), green); }}}, *renderer));
            EXPECT_EQ(color.at(-1, 1), green);
            EXPECT_EQ(color.at(-1, -1), black);

            const Shot depth = ok(shoot_with(
                studio, {{point, [](Canvas& c) { show(c, c.depth(), {0.25F, 0, 0, 1}); }}},
                *renderer));
            EXPECT_NEAR(depth.at(-1, 1).r, point == PassPoint::AfterToneMapping ? 0.214 : 0.5,
                        0.01);
            EXPECT_EQ(depth.at(-1, -1), red);
        }
    }
}

TEST(Passes, HaveImagesThatStartClearNeverAliasAndLastFromPointToPoint) {
    Studio studio;
    std::array<vulkan::PassImage, 3> images;
    const auto paint = [&](Canvas& canvas) {
        std::ranges::generate(images, [&] { return canvas.image({8, 8}); });
        fill(canvas, red, {.target = images[0]});
        fill(canvas, green, {.target = images[1], .clip_max = {4, 8}});
    };
    const auto shown = [&](std::size_t which) {
        const auto display = [&](Canvas& canvas) { show(canvas, images[which]); };
        return ok(shoot_with(
            studio, {{PassPoint::AfterToneMapping, display}, {PassPoint::AfterOpaque, paint}}));
    };
    EXPECT_EQ(shown(0).at(1, 0), red);
    EXPECT_EQ(shown(1).at(-1, 0), green);
    EXPECT_EQ(shown(1).at(1, 0), glm::vec4(0));
    EXPECT_EQ(shown(2).at(-1, 0), glm::vec4(0));
}

TEST(Passes, DrawChosenLayersOutOfASharedDrawWithNothingInFront) {
    Studio studio;
    const Appearance look{.mesh = ok(studio.scene.add_mesh(ok(Mesh::create(quad())))),
                          .material =
                              ok(studio.scene.add_material(ok(make_material(unlit(green)))))};
    for (const int i : {0, 1, 2, 3}) {
        ok(studio.scene.create({.appearance = look,
                                .transform = {.position = {i - 1.5, 0, 1}},
                                .settings = {.layers = i == 1 ? 1U : 6U}}));
    }
    studio.add(quad(), unlit(red), {.position = {0, 0, 2}, .scale = {4, 4, 1}});
    for (const PassPoint point : every_point) {
        const Shot shot =
            ok(shoot_with(studio, {{point, [](Canvas& c) { show(c, c.draw_layers(4).color); }}}));
        for (const int i : {0, 1, 2, 3}) {
            EXPECT_EQ(shot.at(i - 1.5, 0).g, i == 1 ? 0 : 1) << i;
        }
    }
    const auto depths = [](Canvas& c) { show(c, c.draw_layers(4).depth, {0.1F, 0, 0, 1}); };
    EXPECT_NEAR(ok(shoot_with(studio, {{PassPoint::AfterBlended, depths}})).at(1.5, 0).r, 0.4,
                0.01);
}

TEST(Passes, DrawTheGlassOfChosenLayersOverTheOpaqueScene) {
    Studio studio;
    studio.add(quad(), unlit({1, 0.5F, 0, 1}), {.position = {0, 0, -3}, .scale = {4, 4, 1}});
    for (const double z : {0.0, 1.0}) {
        studio.add(quad(),
                   {.base_color = grey(0.5F),
                    .roughness = 0,
                    .specular = {{.factor = 0}},
                    .transmission = {{.factor = 1}}},
                   {.position = {0, 0, z}});
    }
    for (const PassPoint point : {PassPoint::AfterOpaque, PassPoint::AfterBlended}) {
        vulkan::PassImage drawn;
        const Shot shot =
            ok(shoot_with(studio, {{point, [&](Canvas& c) { drawn = c.draw_layers(1).color; }},
                                   {PassPoint::AfterBlended, [&](Canvas& c) { show(c, drawn); }}}));
        EXPECT_TRUE(near(shot.at(0, 0), {0.5F, 0.25F, 0, 1}));
    }
}

TEST(Passes, DrawTheirOwnTrianglesBehindTheScene) {
    Studio studio;
    studio.add(quad(), unlit(red), {.position = {0, 0, 1}});
    const auto triangle = [](Canvas& canvas) {
        const std::array<glm::vec3, 4> corners{{{}, {-2, -1, 0}, {0, 2, 0}, {2, -1, 0}}};
        static_cast<void>(canvas.send(std::as_bytes(std::span("odd"))));
        const struct {
            glm::vec4 color;
            std::uint32_t first;
        } constants{green, canvas.send(std::as_bytes(std::span(corners)))};
        canvas.draw({.fragment = shaders::flat_frag,
                     .vertex = shaders::words_vert,
                     .constants = std::as_bytes(std::span(&constants, 1)),
                     .tests_depth = true,
                     .first_vertex = 1});
    };
    for (const PassPoint point : {PassPoint::AfterOpaque, PassPoint::AfterBlended}) {
        const Shot shot = ok(shoot_with(studio, {{point, triangle}}));
        EXPECT_EQ(shot.at(0, 0), red);
        EXPECT_EQ(shot.at(0, 1), green);
        EXPECT_EQ(shot.at(1.5, 1.5), black);
    }
}

TEST(Passes, ShowATextureAsItIsAtEveryPoint) {
    Studio studio;
    const TextureRef texture = red_texel(128);
    for (const PassPoint point : every_point) {
        const Shot shot = ok(shoot_with(studio, {{point, [&](Canvas& c) { show(c, texture); }}}));
        EXPECT_NEAR(shot.picture.rgba[0], 128, 1);
    }
}

TEST(Passes, FindTheirOwnNewTargetClearAndThenAsTheLastFrameLeftIt) {
    Studio studio;
    vulkan::Renderer& renderer = shared_renderer();
    for (int image = 0; image < 3; ++image) {
        const vulkan::ImageRef target = ok(renderer.create_image(studio.lens.size));
        const auto brighten = [texture = ok(vulkan::texture_of(target))](Canvas& canvas) {
            show(canvas, texture);
            fill(canvas, {0.2F, 0, 0, 1}, {.blend = AlphaMode::Additive});
        };
        for (const int level : {51, 255}) {
            ok(renderer.draw(
                studio.frame(),
                {{.camera = studio.camera, .target = target, .passes = {{.draw = brighten}}}}));
            const vulkan::Picture picture = ok(renderer.read(target));
            EXPECT_NEAR(picture.rgba[3], level, 1);
            EXPECT_EQ(picture.rgba[1], 0);
        }
    }
}

TEST(Passes, HideTheUnlitSurfacesThatTheyCover) {
    Studio studio;
    studio.lens.style.post = {};
    studio.add(quad(), unlit(white), {.position = {0, 1, 0}, .scale = {4, 1, 1}});
    for (const PassPoint point : {PassPoint::AfterOpaque, PassPoint::AfterBlended}) {
        const auto cover = [](Canvas& c) { fill(c, grey(0.1F), {.clip_max = {32, 64}}); };
        const Shot shot = ok(shoot_with(studio, {{point, cover}}));
        EXPECT_EQ(shot.at(-1, 1), shot.at(-1, -1));
        EXPECT_EQ(shot.at(1, 1), white);
    }
}

TEST(Passes, BlendAsAsked) {
    Studio studio;
    studio.add(quad(), unlit({0, 0, 0.5F, 1}));
    const auto shown = [&](AlphaMode mode) {
        const auto pass = [=](Canvas& c) { fill(c, {0.6F, 0, 0, 0.5F}, {.blend = mode}); };
        return ok(shoot_with(studio, {{PassPoint::AfterBlended, pass}})).at(0, 0);
    };
    EXPECT_TRUE(near(shown(AlphaMode::Blend), {0.3F, 0, 0.25F, 1}));
    EXPECT_TRUE(near(shown(AlphaMode::Premultiplied), {0.6F, 0, 0.25F, 1}));
    EXPECT_TRUE(near(shown(AlphaMode::Additive), {0.3F, 0, 0.5F, 1}));
}

TEST(Passes, ThatAreWrongFailTheFrameWithTheCauseAndTheNextIsDrawn) {
    const std::vector<std::pair<const char*, std::function<void(Canvas&)>>> mistakes{
        {"no fragment shader", [](Canvas& c) { c.draw({}); }},
        {"no pixels", [](Canvas& c) { show(c, c.image({0, 4})); }},
        {"a side", [](Canvas& c) { show(c, c.image({1U << 20, 4})); }},
        {"call `color`", [](Canvas& c) { show(c, vulkan::PassImage{}); }},
        {"this canvas", [](Canvas& c) { show(c, vulkan::PassImage{1, {64, 64}}); }},
        {"host's handle", [](Canvas& c) { show(c, Texture::from_host(1)); }},
        {"depths", [](Canvas& c) { fill(c, red, {.target = c.depth()}); }},
        {"tests depth", [](Canvas& c) { fill(c, red, {.tests_depth = true}); }},
        {"own target",
         [](Canvas& c) {
             const vulkan::PassImage image = c.image({4, 4});
             fill(c, red, {.target = image, .inputs = {image}});
         }},
        {"128 bytes",
         [](Canvas& c) {
             c.draw({.fragment = shaders::flat_frag, .constants = std::array<std::byte, 132>{}});
         }},
        {"\"stray\" must be declared", [](Canvas& c) { c.draw({shaders::stray_frag}); }},
        {"take 144 bytes", [](Canvas& c) { c.draw({shaders::greedy_frag}); }},
        {"location 0", [](Canvas& c) { c.draw({shaders::show_frag, shaders::words_vert}); }},
        {"out of ink", [](Canvas&) { throw std::runtime_error("out of ink"); }}};
    Studio studio;
    studio.add(quad(), unlit(green));
    for (const auto& [cause, pass] : mistakes) {
        const Result<Shot> shot = shoot_with(studio, {{.draw = pass}});
        ASSERT_FALSE(shot) << cause;
        EXPECT_THAT(shot.error().message, testing::HasSubstr(cause));
        EXPECT_EQ(studio.shoot().at(0, 0), green);
    }
}

TEST(Bloom, IsOffByDefaultAndSpreadsOnlyLightBeyondWhite) {
    const auto beside_a_lamp = [](float brightness, float bloom) {
        Studio studio;
        studio.lens.style.post.bloom = bloom;
        studio.add(quad(), {.base_color = black, .emissive = {brightness, 0, 0}});
        const Shot shot = studio.shoot();
        EXPECT_EQ(shot.at(0.72, 0.03), shot.at(-0.72, -0.03));
        return glm::vec2(shot.at(0.72, 0).r, shot.at(1.3, 0).r);
    };
    EXPECT_EQ(PostProcess{}.bloom, 0.0F);
    EXPECT_EQ(beside_a_lamp(20, 0), glm::vec2(0));
    EXPECT_EQ(beside_a_lamp(0.9F, 1), glm::vec2(0));
    const glm::vec2 glow = beside_a_lamp(20, 0.3F);
    EXPECT_GT(glow[0], 2 * glow[1]);
    EXPECT_GT(glow[1], 0.0F);
}

TEST(Fxaa, BringsASlantedEdgeNearerToItsTrueCoverageAndLeavesTheRest) {
    vulkan::Renderer single = ok(create_renderer({.samples = 1}));
    for (const float degrees : {8.0F, 100.0F}) {
        Studio studio;
        const glm::quat turn = turned(degrees, {0, 0, 1});
        studio.add(quad(), unlit(white), {turn * glm::vec3(0, -5, 0), turn, {10, 10, 1}});
        const auto error = [&](bool fxaa) {
            studio.lens.style.post.fxaa = fxaa;
            const vulkan::Picture picture = ok(single.render(studio.frame()));
            float sum = 0;
            for (std::uint32_t i = 0; i < 64 * 64; ++i) {
                const glm::vec2 pixel = glm::vec2(i % 64, i / 64) - 31.5F;
                const float outside =
                    glm::dot(glm::vec2(turn * glm::vec3(0, 1, 0)), {pixel.x, -pixel.y});
                const float off =
                    float(picture.rgba[4 * i]) / 255 - std::clamp(0.5F - outside, 0.0F, 1.0F);
                EXPECT_TRUE(std::abs(outside) < 1.5F || off == 0);
                // The length of a step that runs off the picture cannot be known.
                sum += std::max(std::abs(pixel.x), std::abs(pixel.y)) < 24 ? off * off : 0;
            }
            return sum;
        };
        EXPECT_LT(error(true), error(false) / 10) << degrees;
    }
    EXPECT_FALSE(PostProcess{}.fxaa);
}

} // namespace
} // namespace stillframe::test
