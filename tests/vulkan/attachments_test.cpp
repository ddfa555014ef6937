#include "slow_device.hpp"

namespace stillframe::test {
namespace {

// With one sample, a shadow atlas and a camera's depth are the same kind of image.
TEST(Attachments, ACamerasDepthIsNeverItsShadowAtlasWhateverTheirSizes) {
    Studio studio;
    studio.lens.cascades = {.count = 1, .distance = 8};
    studio.add(quad(), {}, {.scale = {4, 4, 1}});
    studio.add(quad(), {}, {.position = {-2, 0, 2}, .scale = {2, 2, 1}});
    const LightId sun = studio.shine({}, {-1, 0, 1});
    vulkan::Renderer renderer = ok(create_renderer({.samples = 1}));
    for (const std::uint32_t resolution : {128U, 64U, 512U}) {
        ok(studio.scene.set_light(sun, {.shadow_resolution = resolution}));
        const Snapshot frame = studio.frame();
        const Shot shot{frame, ok(renderer.render(frame))};
        EXPECT_EQ(shot.at(0, 0), black) << resolution;
        EXPECT_GT(shot.at(1.8, 1.8).r, 0.3F) << resolution;
    }
}

TEST(Attachments, DoNotPileUpWhileAWindowIsDraggedLarger) {
    PlainStudio studio({100, 100});
    SlowDevice device;
    const auto held_after_a_frame = [&] {
        ok(device->draw(studio.frame(), studio.color()));
        device.finish();
        return device->figures().memory.attachments;
    };
    const std::size_t one_set = held_after_a_frame();
    for (int step = 0; step < 10; ++step) {
        ++studio.lens.size.width;
        EXPECT_LT(held_after_a_frame(), 2 * one_set) << step;
    }
}

} // namespace
} // namespace stillframe::test
