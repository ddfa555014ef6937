// Frames that are published, with their sounds, to a window whose image is replaced.

#include "slow_device.hpp"

#include <stillframe/publish/events.hpp>
#include <stillframe/publish/frame_queue.hpp>

namespace stillframe::test {
namespace {

class Window : public testing::Test {
protected:
    Window() { studio.add(heavy_cube(), unlit(red)); }

    void resize(Extent size) {
        image = size.width > 0 ? ok(device->create_image(size)) : nullptr;
        slot->replace(image, size);
        studio.lens.size = image ? size : studio.lens.size;
    }
    OrderedEvents<int>::Mark sound(int number) {
        ok(sounds.post(studio.scene.generation(), number));
        return sounds.mark();
    }
    [[nodiscard]] vulkan::Outputs outputs() const { return {{studio.camera, slot}}; }
    std::size_t red_pixels() {
        device.finish();
        return pixels_of(ok(device->read(image)), red);
    }

    PlainStudio studio;
    SlowDevice device;
    vulkan::ImageRef image;
    std::shared_ptr<vulkan::ImageSlot> slot = std::make_shared<vulkan::ImageSlot>();
    std::vector<int> played;
    OrderedEvents<int> sounds{[this](const Event<int>& event) {
        played.push_back(event.value);
        return Result<>();
    }};
    /// The sound comes first, so only the renderer's preflight can stop it.
    Publisher<OrderedEvents<int>, vulkan::Renderer> publisher{studio.preparer.id(), sounds,
                                                              *device};
};

TEST_F(Window, AReplacementOfTheSameSizeCancelsTheFrameBeforeAnySoundPlays) {
    resize({16, 16});
    const vulkan::Outputs stale = outputs();
    resize({16, 16});
    const Outcome refused = publisher.publish(studio.frame(), sound(1), stale);
    EXPECT_EQ(refused.end, FrameEnd::Cancelled);
    EXPECT_EQ(refused.error.value().code, ErrorCode::StaleTarget);
    EXPECT_TRUE(played.empty());
    EXPECT_EQ(device->figures().submitted_fence, 0U);

    EXPECT_TRUE(publisher.publish(studio.frame(), sound(2), outputs()).completed());
    EXPECT_EQ(played, (std::vector{1, 2}));
    EXPECT_EQ(red_pixels(), 16U);
}

TEST_F(Window, AFrameWhoseSubmitFailsIsNotReplayedAndNeitherIsItsSound) {
    resize({16, 16});
    const Snapshot frame = studio.frame();
    device.fail_after(0, vulkan::Fault::OutOfMemory);
    EXPECT_EQ(publisher.publish(frame, sound(1), outputs()).end, FrameEnd::Failed);
    EXPECT_EQ(publisher.publish(frame, sounds.mark(), outputs()).end, FrameEnd::Cancelled);
    EXPECT_EQ(device->figures().submitted_fence, 0U);

    EXPECT_TRUE(publisher.publish(studio.frame(), sound(2), outputs()).completed());
    EXPECT_EQ(played, (std::vector{1, 2}));
    EXPECT_EQ(red_pixels(), 16U);
}

TEST_F(Window, ShrinksToNothingUnderQueuedFramesAndThenDrawingResumes) {
    FrameQueue queue(publisher, {.capacity = 3});
    int number = 0;
    const auto push = [&] { ok(queue.push(studio.frame(), sound(++number), outputs())); };
    resize({1920, 1080});
    const std::weak_ptr<vulkan::Image> first = image;
    push();
    EXPECT_TRUE(queue.publish_next().value().completed());

    for (const Extent size : {Extent{1280, 720}, {1, 1}, {0, 0}}) {
        push();
        resize(size);
    }
    for (int i = 0; i < 4; ++i) {
        EXPECT_EQ(queue.publish_next().value().error.value().code, ErrorCode::StaleTarget);
        if (i == 0) {
            push(); // For the window that has no image.
        }
    }
    EXPECT_FALSE(first.expired()) << "the device has yet to draw into it";
    device.finish();
    EXPECT_TRUE(first.expired());
    EXPECT_EQ(device->figures().upload.in_flight_bytes, 0U);
    studio.preparer.drain_feedback(studio.scene);
    const OcclusionCounts& counts = studio.preparer.occlusion_counts();
    EXPECT_GT(counts.returned, 0U);
    EXPECT_EQ(counts.wrong_camera, 1U) << "the frame that was drawn had another lens";
    EXPECT_EQ(counts.issued, counts.returned + counts.wrong_camera);

    resize({16, 16});
    push();
    EXPECT_TRUE(queue.publish_next().value().completed());
    EXPECT_EQ(red_pixels(), 16U);
    EXPECT_EQ(played, (std::vector{1, 2, 3, 4, 5, 6}));
}

} // namespace
} // namespace stillframe::test
