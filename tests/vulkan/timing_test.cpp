#include "slow_device.hpp"

namespace stillframe::test {
namespace {

using vulkan::DeviceTimes;

double sum_of_passes(const DeviceTimes& t) {
    return t.upload + t.shadow + t.scene + t.occlusion + t.decal + t.finish + t.inspect;
}

TEST(Timing, EachPassThatRanHasATimeAndTheyAddUpToTheSubmissions) {
    Studio studio;
    studio.lens.projection = Perspective{};
    studio.add(quad(), {}, {.scale = {4, 4, 1}});
    vulkan::Renderer renderer = ok(vulkan::Renderer::create(validated()));
    ok(renderer.render(studio.frame()));
    const DeviceTimes plain = renderer.figures().times;
    EXPECT_EQ(plain.frames, 1U);
    EXPECT_EQ(plain.occlusion + plain.decal + plain.inspect, 0.0);

    studio.shine({.shadow_resolution = 256}, {1, 1, 2});
    studio.add(heavy_cube(), {}, {{0, 0, -3}});
    ok(studio.scene.add_decal({.material = ok(studio.scene.add_material({}))}, {}));
    // More timestamps than one pool holds.
    const vulkan::Output both{.camera = studio.camera, .read = {.color = true, .depth = true}};
    ok(renderer.draw(studio.frame(), vulkan::Outputs(12, both)));
    ok(renderer.wait_idle());
    const DeviceTimes all = renderer.figures().times;
    EXPECT_EQ(all.frames, 2U);
    for (const auto pass :
         {&DeviceTimes::upload, &DeviceTimes::shadow, &DeviceTimes::scene, &DeviceTimes::occlusion,
          &DeviceTimes::decal, &DeviceTimes::finish, &DeviceTimes::inspect}) {
        EXPECT_GT(all.*pass, plain.*pass);
    }
    EXPECT_NEAR(all.submission, sum_of_passes(all), 1e-6);
}

TEST(Timing, ACamerasTimeHoldsItsShadowsAndAllButTheUploads) {
    Studio studio;
    studio.add(quad(), {});
    studio.shine({.shadow_resolution = 256}, {1, 1, 2});
    vulkan::Renderer renderer = ok(vulkan::Renderer::create(validated()));
    ok(renderer.render(studio.frame()));
    studio.preparer.drain_feedback(studio.scene);
    const DeviceTimes times = renderer.figures().times;
    EXPECT_NEAR(studio.preparer.device_figures(studio.camera).value().latest.milliseconds,
                times.submission - times.upload, 1e-6);
}

} // namespace
} // namespace stillframe::test
