#include "upload/fake_device.hpp"

namespace stillframe::test {
namespace {

using Policies = RingTest;

TEST_F(Policies, ByDefaultARefusalWaitsForJustThatSlotAndIsRecorded) {
    submit_frames(1, 5);
    EXPECT_EQ(device.waits, (std::vector<Fence>{{0, 1}, {0, 2}}));
    const UploadFigures figures = ring.figures();
    EXPECT_EQ(figures.refusals, 2U);
    EXPECT_EQ(figures.wait_milliseconds.count(), 2U);
    EXPECT_EQ(figures.slots, 3U);
}

TEST_F(Policies, GrowingStopsAtTheBudgetAndThenWaitsForTheOldest) {
    configure({.policy = UploadPolicy::Grow, .budget_bytes = 5 * 1024});
    submit_frames(1, 5);
    EXPECT_TRUE(device.waits.empty());
    submit_frame(6);
    EXPECT_EQ(device.waits, (std::vector<Fence>{{0, 1}}));
    EXPECT_EQ(ring.figures().slots_added, 2U);
    EXPECT_EQ(device.live_bytes, 5 * 1024U);
}

TEST_F(Policies, GrowingWithNoMemoryLeftWaitsInstead) {
    configure({.policy = UploadPolicy::Grow});
    submit_frames(1, 3);
    device.allocation_error = ErrorCode::OutOfMemory;
    submit_frames(4, 5);
    EXPECT_EQ(device.waits, (std::vector<Fence>{{0, 1}, {0, 2}}));
    EXPECT_EQ(ring.figures().slots, 3U);
}

TEST_F(Policies, TheBudgetCountsOverflowPages) {
    configure({.policy = UploadPolicy::Grow, .budget_bytes = 100'000});
    for (std::uint64_t fence = 1; fence <= 50; ++fence) {
        submit_frame(fence, 10'000);
    }
    EXPECT_GT(ring.figures().slots_added, 0U);
    EXPECT_LE(ring.figures().peak_page_bytes, 100'000U);
}

TEST_F(Policies, AddedSlotsGoOnceTheDeviceKeepsUp) {
    configure({.policy = UploadPolicy::Grow});
    submit_frames(1, 20);
    EXPECT_EQ(ring.figures().slots, 20U);
    for (std::uint64_t fence = 21; fence <= 90; ++fence) {
        complete(fence - 1);
        submit_frame(fence);
    }
    EXPECT_EQ(ring.figures().slots, 3U);
    EXPECT_EQ(device.live_bytes, 3 * 1024U);
}

class PaletteReuse : public RingTest {
protected:
    struct Drawn {
        Lease transforms;
        Lease palettes;
        std::vector<std::uint32_t> first_joints;
    };

    PaletteReuse() { configure({.slots = 2, .policy = UploadPolicy::Reuse}); }

    PosedRecording begin_both(std::uint64_t fence) { return {ring, cache, {0, fence}}; }
    void complete_both(std::uint64_t fence) { advance_both(ring, cache, {0, fence}); }
    UploadFigures figures() const { return cache.figures(ring.figures()); }

    /// Every byte is the fence's value.
    static Drawn record(PosedRecording& recording, const std::vector<std::uint64_t>& characters,
                        std::uint32_t joints_each = 2) {
        std::vector<PaletteRun> runs;
        std::uint32_t joints = 0;
        for (const std::uint64_t character : characters) {
            runs.push_back({{character}, joints, joints_each});
            joints += joints_each;
        }
        const auto bytes = filled(joints * 48, recording.main.fence().value);
        const Lease transforms = ok(recording.main.upload(bytes));
        const PaletteSlice slice = recording.upload({bytes, runs});
        return {transforms, slice.lease, {slice.first_joints.begin(), slice.first_joints.end()}};
    }

    Drawn draw(std::uint64_t fence, const std::vector<std::uint64_t>& characters = {7, 8, 9},
               std::uint32_t joints_each = 2) {
        PosedRecording recording = begin_both(fence);
        Drawn drawn = record(recording, characters, joints_each);
        recording.submit();
        return drawn;
    }
};

TEST_F(PaletteReuse, TheLastSubmittedPalettesStandInWhileTransformsStillGoUp) {
    draw(1);
    draw(2);
    PosedRecording recording = begin_both(3);
    const Drawn third = record(recording, {9, 7});
    EXPECT_TRUE(third.palettes.reused());
    EXPECT_EQ(third.first_joints, (std::vector<std::uint32_t>{4, 0}));
    EXPECT_EQ(contents(third.palettes), filled(6 * 48, 2));
    EXPECT_EQ(contents(third.transforms), filled(4 * 48, 3));
    EXPECT_TRUE(fails(recording.poses.bytes(third.palettes), ErrorCode::StaleLease, "reused"));
    EXPECT_TRUE(device.waits.empty());
    EXPECT_EQ(figures().palettes_reused, 1U);
}

TEST_F(PaletteReuse, ANewReaderExtendsTheOldSlotsFence) {
    draw(1);
    draw(2);
    draw(3);
    complete_both(2);
    EXPECT_FALSE(draw(4).palettes.reused());
    // The cursor is back at frame 2's slot, which frame 3 is still reading.
    draw(5, {1});
    EXPECT_EQ(device.waits, (std::vector<Fence>{{0, 3}}));
}

TEST_F(PaletteReuse, ACharacterWithNoEarlierPaletteStillWaits) {
    draw(1);
    draw(2);
    EXPECT_EQ(contents(draw(3, {7, 10}).palettes), filled(4 * 48, 3));
    EXPECT_EQ(device.waits, (std::vector<Fence>{{0, 1}}));
    EXPECT_EQ(figures().refusals, 2U) << "one from each ring";
    EXPECT_EQ(figures().wait_milliseconds.count(), 1U);
    EXPECT_EQ(figures().wait_milliseconds.p50(), cache.ring().figures().wait_milliseconds.max());
}

TEST_F(PaletteReuse, APaletteOfAnotherLengthOrAnAmbiguousNameIsNotReused) {
    draw(1);
    draw(2);
    EXPECT_FALSE(draw(3, {7, 7}, 3).palettes.reused());
    EXPECT_FALSE(draw(4, {7}, 3).palettes.reused());
}

TEST_F(PaletteReuse, AbandonedPalettesAreNeverReusedAndAnAbandonedReuseExtendsNothing) {
    draw(1);
    draw(2);
    PosedRecording reusing = begin_both(3);
    EXPECT_TRUE(record(reusing, {7}).palettes.reused());
    reusing.abandon();
    complete_both(2);
    EXPECT_EQ(figures().in_flight_bytes, 0U);

    PosedRecording fresh = begin_both(3);
    record(fresh, {10});
    fresh.abandon();
    draw(3);
    draw(4);
    EXPECT_FALSE(draw(5, {10}).palettes.reused());
}

TEST_F(PaletteReuse, ThePolicyCanChangeWhileFramesAreInFlight) {
    configure({.slots = 2});
    draw(1);
    ring.set_policy(UploadPolicy::Reuse);
    draw(2);
    draw(3);
    EXPECT_TRUE(draw(4).palettes.reused());
    EXPECT_TRUE(device.waits.empty());

    ring.set_policy(UploadPolicy::Wait);
    EXPECT_EQ(contents(draw(5).palettes), filled(6 * 48, 5));
    EXPECT_EQ(device.waits, (std::vector<Fence>{{0, 1}}));
    ring.set_policy(UploadPolicy::Reuse);
    EXPECT_FALSE(draw(6).palettes.reused()) << "frame 3's palettes are not the last";
}

TEST_F(PaletteReuse, PosesNeverFreezeForGood) {
    for (const std::uint32_t slots : {1U, 2U, 3U}) {
        configure({.slots = slots, .policy = UploadPolicy::Reuse});
        std::uint64_t last_fresh = 0;
        for (std::uint64_t fence = 1; fence < 100; ++fence) {
            last_fresh = draw(fence).palettes.reused() ? last_fresh : fence;
            ASSERT_LE(fence - last_fresh, 5U);
            complete_both(fence > 5 ? fence - 5 : 0);
        }
    }
}

TEST_F(PaletteReuse, TheLastPalettesOfACrowdThatLeftAreFreed) {
    draw(1, {7}, 10'000);
    for (std::uint64_t fence = 2; fence < 70; ++fence) {
        complete_both(fence - 1);
        PosedRecording recording = begin_both(fence);
        ok(recording.main.lease(64));
        recording.submit();
    }
    EXPECT_LE(device.live_bytes, 4 * 1024U);
}

} // namespace
} // namespace stillframe::test
