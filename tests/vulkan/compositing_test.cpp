#include "slow_device.hpp"

#include <gmock/gmock.h>

namespace stillframe::test {
namespace {

/// A studio with more cameras in the same place, of which each sees one layer.
struct LayeredStudio : PlainStudio {
    LayeredStudio() { lens.layers = 1; }

    CameraId add_camera(std::uint32_t layers) {
        Camera other = lens;
        other.layers = layers;
        return ok(scene.add_camera(other, {.position = {0, 0, 5}}));
    }
    ObjectId add_on(std::uint32_t layers, const Pbr& material, const Transform& transform) {
        const ObjectId object = add(quad(), material, transform);
        ok(scene.set_settings(object, {.layers = layers}));
        return object;
    }
    ObjectId add_monitor(std::uint32_t layers, const vulkan::ImageRef& image) {
        return add_on(layers, {.base_color_texture = {ok(vulkan::texture_of(image))}}, whole);
    }
    [[nodiscard]] Shot draw(const vulkan::Outputs& outputs) {
        const Snapshot sealed = frame();
        ok(shared_renderer().draw(sealed, outputs));
        return {sealed, ok(shared_renderer().read(screen))};
    }

    const Transform whole{.scale = {4, 4, 1}};
    vulkan::ImageRef screen = ok(shared_renderer().create_image(lens.size, "screen"));
};

TEST(Compositing, LaysACameraOverAnotherInLinearLightWhateverLiesUnder) {
    LayeredStudio studio;
    studio.lens.style.background = Background::Sky;
    const CameraId hud = studio.add_camera(2);
    studio.lens.style.background = Background::Transparent;
    studio.add_on(1, unlit(blue), {.position = {-1, 0, 1}, .scale = {2, 4, 1}});
    studio.add_on(2, unlit({1, 0, 0, 0.5F}, {AlphaMode::Blend}),
                  {.position = {0, 1, 0}, .scale = {4, 2, 1}});
    const Shot shot = studio.draw(
        {{studio.camera, studio.screen}, {.camera = hud, .target = studio.screen, .over = true}});
    EXPECT_TRUE(near(shot.at(-1, 1), {0.5F, 0, 0.5F, 1}));
    EXPECT_TRUE(near(shot.at(1, 1), {1, 0, 0, 0.5F}));
    EXPECT_EQ(shot.at(-1, -1), blue);
    EXPECT_EQ(shot.at(1, -1).a, 0);

    const Shot again = studio.draw({{.camera = hud, .target = studio.screen, .over = true}});
    EXPECT_TRUE(near(again.at(-1, 1), {0.75F, 0, 0.25F, 1}));
}

TEST(Compositing, AddedLightDarkensNothing) {
    LayeredStudio studio;
    studio.add_on(1, unlit(grey(0.5F)), studio.whole);
    studio.add_on(2, unlit({0.3F, 0, 0, 1}, {AlphaMode::Additive}), studio.whole);
    const vulkan::Output hud{.camera = studio.add_camera(2), .target = studio.screen, .over = true};
    EXPECT_TRUE(
        near(studio.draw({{studio.camera, studio.screen}, hud}).at(0, 0), {0.8F, 0.5F, 0.5F, 1}));
}

TEST(Monitors, LeaveEachCameraItsShadowMaps) {
    LayeredStudio studio;
    studio.lens.style.shading = Shading::Lit;
    studio.lens.cascades = {.count = 1, .distance = 8};
    studio.shine({.shadow_resolution = 64}, {0, 0, 1});
    const vulkan::ImageRef feed = ok(shared_renderer().create_image(studio.lens.size));
    studio.add_monitor(1, feed);
    studio.add_on(2, {}, {});
    const vulkan::Outputs outputs{{studio.camera, studio.screen}, {studio.add_camera(2), feed}};
    const Shot first = studio.draw(outputs);
    EXPECT_EQ(differing_pixels(studio.draw(outputs).picture, first.picture), 0U);
    EXPECT_EQ(shared_renderer().figures().shadow_maps_drawn, 0U);
}

TEST(Monitors, ShowThisFramesImageThroughAChainInWhateverOrderItIsGiven) {
    LayeredStudio studio;
    const vulkan::ImageRef near_feed = ok(shared_renderer().create_image(studio.lens.size));
    const vulkan::ImageRef far_feed = ok(shared_renderer().create_image(studio.lens.size));
    studio.add_monitor(1, near_feed);
    studio.add_monitor(2, far_feed);
    const ObjectId subject = studio.add_on(4, {}, {.position = {-1, 1, 0}, .scale = {2, 2, 1}});
    const vulkan::Outputs chain{{studio.camera, studio.screen},
                                {studio.add_camera(2), near_feed},
                                {studio.add_camera(4), far_feed}};
    EXPECT_EQ(studio.draw({chain[0]}).at(-1, 1), black);

    std::array order{0, 1, 2};
    float level = 0;
    do {
        ok(studio.scene.set_tint(subject, {level += 0.15F, 0, 1, 1}));
        const Shot shot = studio.draw({chain[order[0]], chain[order[1]], chain[order[2]]});
        EXPECT_TRUE(near(shot.at(-1, 1), {level, 0, 1, 1}));
        EXPECT_EQ(shot.at(-1, -1), black);
    } while (std::ranges::next_permutation(order).found);

    const std::uint64_t staged = shared_renderer().figures().staged_bytes;
    EXPECT_TRUE(near(studio.draw({chain[0]}).at(-1, 1), {level, 0, 1, 1}));
    EXPECT_EQ(shared_renderer().figures().staged_bytes, staged);
}

TEST(Monitors, KeepTheirImageAlive) {
    LayeredStudio studio;
    std::weak_ptr<vulkan::Image> watched;
    {
        const vulkan::ImageRef feed = ok(shared_renderer().create_image(studio.lens.size));
        watched = feed;
        studio.add_monitor(1, feed);
        studio.add_on(2, unlit(green), studio.whole);
        const CameraId watcher = studio.add_camera(2);
        ok(shared_renderer().draw(studio.frame(), {{watcher, feed}}));
    }
    EXPECT_EQ(studio.draw({{studio.camera, studio.screen}}).at(0, 0), green);
    ok(studio.scene.clear());
    studio.preparer = Preparer();
    EXPECT_TRUE(watched.expired());
}

TEST(Monitors, ThatShowEachOtherAreRefusedByName) {
    LayeredStudio studio;
    const vulkan::ImageRef mirror = ok(shared_renderer().create_image(studio.lens.size, "mirror"));
    studio.add_monitor(1, mirror);
    studio.add_monitor(2, studio.screen);
    const CameraId other = studio.add_camera(2);
    const auto refusal = [&](const vulkan::Outputs& outputs) {
        const auto checked = shared_renderer().preflight(studio.frame(), outputs);
        return checked ? "" : checked.error().message;
    };
    EXPECT_THAT(refusal({{studio.camera, studio.screen}, {other, mirror}}),
                testing::HasSubstr(R"("screen" shows "mirror", which shows "screen")"));
    EXPECT_THAT(refusal({{studio.camera, mirror}}),
                testing::HasSubstr(R"("mirror" shows "mirror")"));
    EXPECT_EQ(refusal({{studio.camera, studio.screen}}), "");

    vulkan::Renderer stranger = ok(create_renderer());
    EXPECT_EQ(stranger.render(studio.frame()).error().code, ErrorCode::StaleTarget);
    EXPECT_FALSE(vulkan::texture_of(nullptr));
}

} // namespace
} // namespace stillframe::test
