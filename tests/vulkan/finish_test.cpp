#include "fixture.hpp"

#include <set>

namespace stillframe::test {
namespace {

constexpr Surface see_through{.alpha = AlphaMode::Blend};

glm::vec4 finished(const glm::vec3& light, const PostProcess& post, const glm::dvec3& where = {}) {
    Studio studio;
    studio.lens.style.post = post;
    studio.add(quad(), {.base_color = black, .emissive = light}, {.scale = {4, 4, 1}});
    return studio.shoot().at(where);
}

TEST(Finish, NeutralToneMappingKeepsMidtonesAndBendsHighlights) {
    EXPECT_TRUE(near(finished({0.54F, 0.34F, 0.14F}, {}), {0.5F, 0.3F, 0.1F, 1}));
    const float bright = finished(glm::vec3(1.5F), {}).r;
    const float brighter = finished(glm::vec3(4.0F), {}).r;
    EXPECT_LT(bright, brighter);
    EXPECT_LT(brighter, 1.0F);
}

TEST(Finish, FilmicToneMappingHasAToeAndAShoulder) {
    const PostProcess filmic{.tone_mapping = ToneMapping::Filmic};
    EXPECT_LT(finished(glm::vec3(0.03F), filmic).r, 0.015F);
    EXPECT_NEAR(finished(glm::vec3(2.0F), filmic).r, 0.84F, 0.02F);
}

TEST(Finish, SaturationAndVignetteApply) {
    EXPECT_TRUE(near(finished(green, {.tone_mapping = ToneMapping::None, .saturation = 0.0F}),
                     grey(0.7152F)));
    const PostProcess vignette{.tone_mapping = ToneMapping::None, .vignette = 0.5F};
    EXPECT_TRUE(near(finished(white, vignette), white));
    EXPECT_TRUE(near(finished(white, vignette, {1.99, 1.99, 0}), grey(0.5F), 0.02F));
}

TEST(Finish, ABackgroundColourIsShownAsItIs) {
    Studio studio;
    studio.lens.style.background_color = {1.0F, 0.5F, 0.02F};
    studio.lens.style.post = {.exposure = 0.1F, .saturation = 0.0F, .vignette = 1.0F};
    EXPECT_TRUE(near(studio.shoot().at(1.9, 1.9), {1.0F, 0.5F, 0.02F, 1}, 0.004F));
}

TEST(Finish, TheSkyIsSeenBehindTheScene) {
    Studio studio;
    studio.lens.projection = Perspective{.vertical_fov = 2.8F};
    studio.lens.style.background = Background::Sky;
    ok(studio.scene.set_sky({.zenith = blue, .horizon = green, .ground = red}));
    const vulkan::Picture picture = studio.shoot().picture;
    EXPECT_TRUE(near(color_at(picture, {32, 0}), blue));
    EXPECT_GT(color_at(picture, {32, 31}).g, 0.7F);
    EXPECT_TRUE(near(color_at(picture, {32, 63}), red));
}

TEST(Finish, BlendingIsInLinearLightFromBackToFront) {
    Studio studio;
    studio.add(quad(), unlit({0, 1, 0, 0.5F}, see_through), {.position = {0, 0, 2}});
    studio.add(quad(), unlit({0, 0, 1, 0.5F}, see_through), {.position = {0, 0, 1}});
    studio.add(quad(), unlit(red));
    studio.add(quad(), unlit({1, 1, 1, 0.9F}, see_through), {.position = {0, 0, -1}});
    EXPECT_TRUE(near(studio.shoot().at(0, 0), {0.25F, 0.5F, 0.25F, 1}));
}

TEST(Finish, ATransparentBackgroundGivesStraightAlpha) {
    Studio studio;
    studio.lens.style.background = Background::Transparent;
    studio.add(quad(), unlit({0.8F, 0.4F, 0, 0.25F}, see_through), {.position = {-1, 0, 0}});
    // An opaque material's alpha means nothing. Its right edge halves a pixel.
    studio.add(quad(), unlit({0, 0.6F, 0, 0.1F}), {.position = {1.03125, 0, 0}});
    const Shot shot = studio.shoot();
    EXPECT_EQ(shot.at(0, 0), glm::vec4(0.0F));
    EXPECT_TRUE(near(shot.at(-1, 0), {0.8F, 0.4F, 0, 0.25F}));
    EXPECT_TRUE(near(shot.at(1, 0), {0, 0.6F, 0, 1}));
    EXPECT_TRUE(near(shot.at(1.53, 0), {0, 0.6F, 0, 0.5F}));
}

TEST(Finish, FourSamplesSmoothEvenAVeryBrightEdgeAndOneDoesNot) {
    Studio studio;
    studio.add(quad(), {.emissive = glm::vec3(1000.0F)},
               {.rotation = turned(10, {0, 0, 1}), .scale = {3, 3, 1}});
    const auto levels = [&](vulkan::Renderer& renderer) {
        const vulkan::Picture picture = ok(renderer.render(studio.frame()));
        return std::set(picture.rgba.begin(), picture.rgba.end()).size();
    };
    vulkan::Renderer aliased = ok(create_renderer({.samples = 1}));
    EXPECT_EQ(levels(shared_renderer()), 5U);
    EXPECT_EQ(levels(aliased), 2U);

    // Vulkan does not oblige a device to take two.
    if (Result<vulkan::Renderer> two = create_renderer({.samples = 2})) {
        EXPECT_EQ(levels(*two), 3U);
    } else {
        EXPECT_EQ(two.error().code, ErrorCode::Unsupported);
    }
}

} // namespace
} // namespace stillframe::test
