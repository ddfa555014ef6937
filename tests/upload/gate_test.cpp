#include "upload/fake_device.hpp"

#include <limits>

namespace stillframe::test {
namespace {

using FenceGate = RingTest;

TEST_F(FenceGate, OnlyTheDevicesProgressMakesASlotWritable) {
    const Lease first = submit_frame(100);
    EXPECT_EQ(first.slot(), 0U);
    EXPECT_EQ(first.generation(), 1U);
    EXPECT_EQ(submit_frame(101).slot(), 1U);
    EXPECT_EQ(submit_frame(102).slot(), 2U);

    Recording fourth = begin(103);
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Grant refused = ok(fourth.try_lease(64));
        ASSERT_FALSE(refused);
        EXPECT_EQ(refused.error().slot, 0U);
        EXPECT_EQ(refused.error().generation, 1U);
        EXPECT_EQ(refused.error().reader, (Fence{0, 100}));
    }

    complete(100);
    const Grant granted = ok(fourth.try_lease(64));
    ASSERT_TRUE(granted);
    EXPECT_EQ(granted->slot(), 0U);
    EXPECT_EQ(granted->generation(), 2U);
    EXPECT_TRUE(ring.is_current(*granted));
    EXPECT_FALSE(ring.is_current(first));
    EXPECT_TRUE(fails(fourth.bytes(first), ErrorCode::StaleLease, "generation 1"));
    ok(fourth.submit());

    const Grant next = ok(begin(104).try_lease(64));
    ASSERT_FALSE(next);
    EXPECT_EQ(next.error().slot, 1U);
    EXPECT_EQ(next.error().reader, (Fence{0, 101}));
    EXPECT_EQ(ring.figures().refusals, 3U);
    EXPECT_TRUE(device.waits.empty());
}

TEST_F(FenceGate, ALeaseNamesItsQueueFenceAndRange) {
    Recording recording = ok(ring.begin({7, 12}));
    ok(recording.lease(10, 1));
    const Lease lease = ok(recording.lease(100, 256));
    EXPECT_EQ(lease.fence(), (Fence{7, 12}));
    EXPECT_EQ(lease.offset(), 256U);
    EXPECT_EQ(lease.size(), 100U);
    EXPECT_EQ(lease.alignment(), 256U);
    EXPECT_EQ(ok(recording.bytes(lease)).data(), lease.page().bytes().data() + 256);
}

TEST_F(FenceGate, WritingNeedsACurrentLeaseOfThatVeryRecording) {
    Recording abandoned = begin(1);
    const Lease old = ok(abandoned.lease(8));
    abandoned.abandon();

    Recording recording = begin(1);
    const Lease lease = ok(recording.lease(8));
    EXPECT_TRUE(fails(recording.bytes(old), ErrorCode::StaleLease));
    EXPECT_TRUE(fails(recording.bytes(Lease()), ErrorCode::StaleLease));
    EXPECT_TRUE(fails(abandoned.lease(8), ErrorCode::StaleLease));

    UploadRing other = ok(UploadRing::create(device));
    EXPECT_TRUE(fails(ok(other.begin({0, 1})).bytes(lease), ErrorCode::StaleLease));

    ok(recording.submit());
    EXPECT_TRUE(fails(recording.bytes(lease), ErrorCode::StaleLease));
    EXPECT_TRUE(fails(recording.submit(), ErrorCode::StaleLease));
}

TEST_F(FenceGate, ACompletedFenceThatGoesBackIsAnError) {
    complete(10);
    complete(10);
    EXPECT_TRUE(fails(ring.advance({0, 9}), ErrorCode::FenceOrder, "go back"));
    EXPECT_EQ(ring.timelines().completed(0), 10U);
}

TEST_F(FenceGate, ASubmitFenceMustLieAheadOfItsQueue) {
    EXPECT_TRUE(fails(ring.begin({0, 0}), ErrorCode::FenceOrder));
    complete(10);
    EXPECT_TRUE(fails(ring.begin({0, 10}), ErrorCode::FenceOrder, "already completed"));
    submit_frame(12);
    EXPECT_TRUE(fails(ring.begin({0, 12}), ErrorCode::FenceOrder, "already submitted"));

    Recording overtaken = begin(13);
    EXPECT_TRUE(fails(ring.begin({0, 14}), ErrorCode::FenceOrder, "still recording"));
    complete(13);
    EXPECT_TRUE(fails(overtaken.submit(), ErrorCode::FenceOrder, "already completed"));
}

TEST_F(FenceGate, FencesOfDifferentQueuesAreNeverCompared) {
    submit_frames(1, 3);
    ok(ring.advance({1, 1000}));
    EXPECT_FALSE(ok(begin(4).try_lease(8)));
    EXPECT_FALSE(ok(ok(ring.begin({1, 1001})).try_lease(8)));
}

TEST_F(FenceGate, ASlotReadByTwoQueuesWaitsForBoth) {
    configure({.slots = 1});
    Recording writer = begin(5);
    Recording reader = ok(ring.begin({1, 900}));
    const Lease lease = ok(writer.lease(8));
    ok(reader.read(lease));
    ok(writer.submit());
    EXPECT_TRUE(fails(reader.read(lease), ErrorCode::StaleLease));
    ok(reader.submit());

    Recording next = begin(6);
    complete(5);
    EXPECT_EQ(ok(next.try_lease(8)).error().reader, (Fence{1, 900}));
    ok(ring.advance({1, 900}));
    EXPECT_TRUE(ok(next.try_lease(8)));
}

TEST_F(FenceGate, NoRecordingWaitsForOneThatIsStillOpen) {
    configure({.slots = 1});
    Recording first = begin(1);
    Recording second = ok(ring.begin({1, 1}));
    const Lease taken = ok(first.lease(8));
    EXPECT_NE(ok(second.lease(8)).slot(), taken.slot());
    EXPECT_TRUE(device.waits.empty());
}

TEST_F(FenceGate, BadRequestsAreRefusedAndMoveNothing) {
    Recording recording = begin(1);
    EXPECT_TRUE(fails(recording.lease(8, 0), ErrorCode::InvalidArgument, "power of two"));
    EXPECT_TRUE(fails(recording.lease(8, 48), ErrorCode::InvalidArgument, "power of two"));
    EXPECT_TRUE(fails(recording.lease(std::numeric_limits<std::size_t>::max()),
                      ErrorCode::LimitExceeded, "max_page_bytes"));
    EXPECT_EQ(device.pages_made, 0U);
    EXPECT_EQ(ok(recording.lease(8)).generation(), 1U);
}

TEST_F(FenceGate, SettingsThatLeaveNoRoomAreRefused) {
    EXPECT_TRUE(fails(UploadRing::create(device, {.slots = 0}), ErrorCode::InvalidArgument));
    EXPECT_TRUE(fails(UploadRing::create(device, {.slot_bytes = 0}), ErrorCode::InvalidArgument));
    EXPECT_TRUE(
        fails(UploadRing::create(device, {.max_page_bytes = 64}), ErrorCode::InvalidArgument));
}

} // namespace
} // namespace stillframe::test
