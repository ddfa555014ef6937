#include "upload/fake_device.hpp"

#include <stillframe/upload/release_queue.hpp>

namespace stillframe::test {
namespace {

class Lifetimes : public RingTest {
protected:
    static std::weak_ptr<int> keep_new_mesh(Recording& recording) {
        const auto mesh = std::make_shared<int>();
        recording.keep(mesh);
        return mesh;
    }

    /// Each frame completes before the next begins.
    void run_frames(std::uint64_t count, std::size_t size) {
        for (std::uint64_t frame = 0; frame < count; ++frame) {
            const std::uint64_t fence = ring.timelines().completed(0) + 1;
            submit_frame(fence, size);
            complete(fence);
        }
    }
};

TEST_F(Lifetimes, WhatASubmissionKeepsGoesWhenItCompletesAndNoFlagCancelsIt) {
    Recording recording = begin(5);
    const auto mesh = keep_new_mesh(recording);
    ok(recording.submit());
    recording.abandon();
    complete(4);
    EXPECT_FALSE(mesh.expired());
    complete(5);
    EXPECT_TRUE(mesh.expired());
}

TEST_F(Lifetimes, AnAbandonedRecordingGivesBackItsSlotItsResourcesAndItsFence) {
    submit_frames(1, 2);
    std::weak_ptr<int> mesh;
    {
        Recording recording = begin(3);
        mesh = keep_new_mesh(recording);
        ok(recording.lease(5000));
    }
    EXPECT_TRUE(mesh.expired());
    EXPECT_EQ(ring.figures().in_flight_bytes, 2048U);
    EXPECT_EQ(ring.figures().abandoned, 1U);

    const Lease again = submit_frame(3);
    EXPECT_EQ(again.slot(), 2U);
    EXPECT_EQ(again.generation(), 2U);
    EXPECT_TRUE(device.waits.empty());
}

TEST_F(Lifetimes, AFailedWaitIsNotACompletion) {
    Recording first = begin(1);
    const auto mesh = keep_new_mesh(first);
    ok(first.lease(8));
    ok(first.submit());
    submit_frames(2, 3);

    device.wait_error = ErrorCode::OutOfMemory;
    Recording recording = begin(4);
    EXPECT_TRUE(fails(recording.lease(8), ErrorCode::OutOfMemory, "fence 1 of queue 0"));
    EXPECT_TRUE(fails(ring.drain(), ErrorCode::OutOfMemory));
    EXPECT_FALSE(mesh.expired());
    EXPECT_FALSE(ok(recording.try_lease(8)));

    device.wait_error.reset();
    EXPECT_EQ(ok(recording.lease(8)).generation(), 2U);
    EXPECT_TRUE(mesh.expired());
}

TEST_F(Lifetimes, AFailedAllocationMovesNeitherCursorNorGeneration) {
    Recording recording = begin(1);
    device.allocation_error = ErrorCode::OutOfMemory;
    EXPECT_TRUE(fails(recording.lease(8), ErrorCode::OutOfMemory, "1024 bytes"));
    device.allocation_error.reset();
    const Lease lease = ok(recording.lease(8));
    EXPECT_EQ(lease.slot(), 0U);
    EXPECT_EQ(lease.generation(), 1U);

    device.allocation_error = ErrorCode::OutOfMemory;
    EXPECT_TRUE(fails(recording.lease(5000), ErrorCode::OutOfMemory));
    EXPECT_TRUE(ring.is_current(lease));
}

TEST_F(Lifetimes, DeviceLossEndsEveryLeaseAtOnce) {
    Recording submitted = begin(1);
    const auto in_flight = keep_new_mesh(submitted);
    ok(submitted.submit());
    Recording open = begin(2);
    const auto recorded = keep_new_mesh(open);
    const Lease lease = ok(open.lease(8));

    ring.device_lost();
    EXPECT_FALSE(ring.is_current(lease));
    EXPECT_TRUE(in_flight.expired());
    EXPECT_TRUE(recorded.expired());
    EXPECT_TRUE(fails(open.bytes(lease), ErrorCode::DeviceLost));
    EXPECT_TRUE(fails(open.submit(), ErrorCode::DeviceLost));
    EXPECT_TRUE(fails(ring.begin({1, 1}), ErrorCode::DeviceLost));
    EXPECT_TRUE(fails(ring.drain(), ErrorCode::DeviceLost));
    EXPECT_TRUE(device.waits.empty());
}

TEST_F(Lifetimes, ALossThatAWaitReportsEndsTheRing) {
    submit_frames(1, 3);
    device.wait_error = ErrorCode::DeviceLost;
    EXPECT_TRUE(fails(begin(4).lease(8), ErrorCode::DeviceLost));
    EXPECT_TRUE(fails(ring.begin({0, 4}), ErrorCode::DeviceLost));
}

TEST_F(Lifetimes, ARingWaitsForItsReadersBeforeItFreesItsPages) {
    submit_frames(1, 2);
    device.on_wait = [&](Fence /*fence*/) { EXPECT_EQ(device.live_bytes, 2048U); };
    configure({});
    EXPECT_EQ(device.waits, (std::vector<Fence>{{0, 2}}));
    EXPECT_EQ(device.live_bytes, 0U);
}

TEST_F(Lifetimes, PagesShrinkBackAfterASpike) {
    run_frames(1, 1'000'000);
    run_frames(61, 64);
    EXPECT_EQ(device.live_bytes, 3 * 1024U);
    EXPECT_EQ(ring.figures().page_bytes, 3 * 1024U);
    EXPECT_GT(ring.figures().peak_page_bytes, 1'000'000U);
}

TEST_F(Lifetimes, ASpikesPageGoesEvenIfSmallOverflowsKeepUsingIt) {
    run_frames(1, 1'000'000);
    run_frames(62, 2000);
    EXPECT_LT(device.live_bytes, 10'000U);
}

TEST_F(Lifetimes, AFrameThatKeepsGrowingLeavesNoTrailOfPages) {
    for (std::size_t size = 10'000; size < 1'000'000; size += size / 3) {
        run_frames(1, size);
        EXPECT_LT(device.live_bytes, size * 3 / 2 + 3 * 1024);
    }
}

TEST(Releases, AnyMovableResourceGoesAtItsOwnQueuesFence) {
    const auto image = std::make_shared<int>();
    ReleaseQueue<std::unique_ptr<std::shared_ptr<int>>> releases;
    for (const Fence fence : {Fence{0, 9}, Fence{1, 2}, Fence{0, 3}}) {
        releases.add(fence, std::make_unique<std::shared_ptr<int>>(image));
    }
    Timelines timelines;
    ok(timelines.advance({0, 8}));
    releases.release_completed(timelines);
    EXPECT_EQ(image.use_count(), 3);
    ok(timelines.advance({1, 2}));
    releases.release_completed(timelines);
    EXPECT_EQ(image.use_count(), 2);
    releases.release_all();
    EXPECT_EQ(image.use_count(), 1);
}

} // namespace
} // namespace stillframe::test
