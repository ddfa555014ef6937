// With one sample, a camera's opaque draws also find its channels, and on a software device finish
// its picture. These compare that with the passes that it stands in for.

#include "fixture.hpp"

namespace stillframe::test {
namespace {

constexpr vulkan::Channels every_channel{true, true, true, true};

/// Lit, unlit, metal and masked surfaces over a floor, with one that cannot be picked in front.
struct SensorYard : Studio {
    SensorYard() {
        lens.projection = Perspective{};
        lens.cascades = {.count = 1, .distance = 12};
        lens.style = {};
        ok(scene.set_sky({}));
        shine({.shadow_resolution = 128}, {1, 2, 2});
        add(quad(), {}, {{0, -1, 0}, turned(-90, {1, 0, 0}), {14, 14, 1}});
        metal = add(ball(), {.base_color = {0.9F, 0.6F, 0.2F, 1}, .metallic = 1, .roughness = 0.4F},
                    {{-1.2, 0, 0}});
        add(cube(), unlit({0.9F, 0.1F, 0.5F, 1}), {{1.4, 0, 0}, turned(30, {0, 1, 0})});
        masked =
            add(quad(), {.base_color = {1, 1, 1, 0.2F}, .surface = {AlphaMode::Mask}}, {{1, 0, 2}});
        wall = add(quad(), {}, {{0, 0, -1}, {1, 0, 0, 0}, {2, 2, 1}});
        ghost = add(ball(), {.base_color = green}, {{0, 0, 1}});
        ok(scene.set_settings(ghost, {.pickable = false}));
    }

    vulkan::Readback draw(vulkan::Output output) {
        output.camera = camera;
        ok(renderer.draw(frame(), {std::move(output)}));
        ok(renderer.wait_idle());
        return renderer.take_readbacks().at(0);
    }
    vulkan::Picture picture() { return picture_of(draw({.read = {.color = true}})); }
    /// A pass, even one that does nothing, needs the scene in linear light.
    vulkan::Picture picture_by_finish_pass() {
        return picture_of(draw({.read = {.color = true}, .passes = {{}}}));
    }

    ObjectId metal;
    ObjectId masked;
    ObjectId wall;
    ObjectId ghost;
    int colors_drawn = 0; ///< Each image in each render pass.
    vulkan::Renderer renderer = [this] {
        vulkan::Probes probes = tested_device();
        probes.on_attachment = [this](bool is_depth, bool /*stored*/) {
            colors_drawn += is_depth ? 0 : 1;
        };
        return ok(vulkan::create_probed(validated({.samples = 1}), probes));
    }();
};

void expect_channels_as_from_their_own_pass(SensorYard& yard) {
    const vulkan::Readback together = yard.draw({.read = every_channel});
    const vulkan::Readback apart = yard.draw({.read = {false, true, true, true}});
    EXPECT_TRUE(std::ranges::equal(together.objects, apart.objects));
    EXPECT_TRUE(std::ranges::equal(together.depth, apart.depth));
    EXPECT_TRUE(std::ranges::equal(together.normals, apart.normals, [](auto a, auto b) {
        return static_cast<bool>(near(a, b, 1e-4F));
    }));
    EXPECT_LE(greatest_difference(picture_of(together), yard.picture()), 1);
}

TEST(OnePass, GivesEveryChannelWithNoMoreDrawsThanColourTakes) {
    SensorYard yard;
    yard.lens.style.shading = Shading::BaseColor;
    yard.picture();
    const std::size_t draws = yard.renderer.figures().draws;
    const vulkan::Readback all = yard.draw({.read = every_channel});
    EXPECT_EQ(yard.renderer.figures().draws, draws);
    expect_channels_as_from_their_own_pass(yard);

    // Any of them may be left out.
    EXPECT_TRUE(
        std::ranges::equal(yard.draw({.read = {.color = true, .depth = true}}).depth, all.depth));
    EXPECT_TRUE(std::ranges::equal(yard.draw({.read = {.color = true, .objects = true}}).objects,
                                   all.objects));

    ok(yard.preparer.request_pick(yard.scene, yard.camera, {32, 32}));
    const vulkan::Readback picked = yard.draw({.read = every_channel});
    EXPECT_EQ(picked.instances[picked.objects[32 * 64 + 32]].object, yard.ghost);
    EXPECT_NEAR(picked.depth[32 * 64 + 32], 3.5F, 0.02F);
    EXPECT_EQ(yard.preparer.take_picks(yard.scene).at(0).object, yard.wall);
}

TEST(OnePass, FindsBlendedSurfacesAndWhatRefusesDecals) {
    SensorYard yard;
    yard.lens.style.shading = Shading::BaseColor;
    const ObjectId pane =
        yard.add(quad(), unlit({0, 0, 1, 0.5F}, {AlphaMode::Blend}), {{-0.4, 0, 2}});
    yard.add(quad(), unlit(red, {AlphaMode::Additive}), {{0, 0.4, 2.5}});
    yard.add(quad(), unlit({1, 0, 0, 0.5F}, {AlphaMode::Blend}), {{0, 0, -2}});
    ok(yard.scene.add_decal({ok(yard.scene.add_material({}))}, {{0, 0, -1}}));
    ok(yard.scene.set_settings(yard.ghost, {.receives_decals = false}));
    expect_channels_as_from_their_own_pass(yard);
    const vulkan::Readback found = yard.draw({.read = every_channel});
    EXPECT_EQ(found.instances[found.objects[32 * 64 + 24]].object, pane);
}

TEST(OnePass, APictureIsWithinOneStepOfWhatTheFinishPassMakes) {
    SensorYard yard;
    const auto expect_alike = [&](const char* what) {
        EXPECT_LE(greatest_difference(yard.picture(), yard.picture_by_finish_pass()), 1) << what;
    };
    expect_alike("under the sky");
    expect_channels_as_from_their_own_pass(yard);
    yard.lens.style.background = Background::Transparent;
    expect_alike("over nothing");
    ok(yard.scene.destroy(yard.metal));
    ok(yard.scene.destroy(yard.masked));
    yard.lens.style = {.background = Background::Color,
                       .background_color = {0.002F, 0.3F, 1},
                       .post = {.exposure = 2, .tone_mapping = ToneMapping::Filmic}};
    ok(yard.scene.set_sky({.haze = 0.1F}));
    expect_alike("in haze");

    yard.colors_drawn = 0;
    yard.picture();
    EXPECT_EQ(yard.colors_drawn,
              vulkan::is_software(yard.renderer) ? 1 : 3); // Light, marks, picture.
}

TEST(OnePass, ATargetGetsTheSamePictureWhetherOrNotTheViewFillsIt) {
    SensorYard yard;
    yard.lens.style.shading = Shading::BaseColor;
    const vulkan::Picture expected = yard.picture();
    const vulkan::ImageRef exact = ok(yard.renderer.create_image({64, 64}));
    const vulkan::Readback beside = yard.draw({.target = exact, .read = {.color = true}});
    EXPECT_EQ(differing_pixels(picture_of(beside), expected), 0U);
    EXPECT_EQ(differing_pixels(ok(yard.renderer.read(exact)), expected), 0U);

    const vulkan::ImageRef tall = ok(yard.renderer.create_image({64, 70}));
    yard.draw({.target = tall, .offset = {0, 6}, .read = {.color = true}});
    const vulkan::Picture lower = ok(yard.renderer.read(tall));
    EXPECT_TRUE(
        std::ranges::equal(std::span(lower.rgba).last(expected.rgba.size()), expected.rgba));
}

TEST(OnePass, AWarmUpCoversTheViewWithBlendedSurfacesAndWithout) {
    SensorYard yard;
    yard.lens.style.shading = Shading::BaseColor;
    const ObjectId pane = yard.add(quad(), unlit(blue, {AlphaMode::Blend}), {{900, 0, 0}});
    ok(yard.renderer.warm_up(yard.frame({.whole_scene = true}),
                             {{.camera = yard.camera, .read = every_channel}}));
    yard.draw({.read = every_channel});
    ok(yard.scene.set_transform(pane, {{0, 0, 2}}));
    yard.draw({.read = every_channel});
    EXPECT_EQ(yard.renderer.figures().pipelines_in_frames, 0U);
}

} // namespace
} // namespace stillframe::test
