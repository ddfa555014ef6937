#include "support/allocations.hpp"
#include "upload/fake_device.hpp"

#include <array>

namespace stillframe::test {
namespace {

using Batches = RingTest;

TEST_F(Batches, TransformsMaterialsAndPalettesLieTogetherAndAreBoundBySlices) {
    const auto transforms = filled(100, 1);
    const auto materials = filled(20, 2);
    const auto joints = filled(3 * 48, 3);
    const std::array<BatchPart, 3> parts{{{transforms, 16}, {materials, 256}, {joints}}};
    std::array<Lease, 3> slices;

    Recording recording = begin(1);
    ok(recording.lease(1));
    ok(recording.upload(parts, slices));
    const Lease& palettes = slices[2];

    EXPECT_EQ(slices[0].offset(), 256U);
    EXPECT_EQ(slices[1].offset(), 512U);
    EXPECT_EQ(palettes.offset(), 544U);
    EXPECT_EQ(&palettes.page(), &slices[0].page());
    EXPECT_EQ(contents(slices[0]), transforms);
    EXPECT_EQ(contents(slices[1]), materials);
    EXPECT_EQ(contents(palettes), joints);
}

TEST_F(Batches, AMalformedBatchIsRefusedBeforeAnythingIsLeased) {
    const auto joints = filled(96, 1);
    const BatchPart part{joints, 3};
    const PaletteRun past_the_end{.first_joint = 1, .joint_count = 2};
    Lease slice;
    Recording recording = begin(1);
    EXPECT_TRUE(fails(recording.upload({&part, 1}, {}), ErrorCode::InvalidArgument, "slices"));
    EXPECT_TRUE(fails(recording.upload({&part, 1}, {&slice, 1}), ErrorCode::InvalidArgument));
    Recording poses = ok(cache.ring().begin({0, 1}));
    EXPECT_TRUE(fails(cache.upload(poses, {.joints = joints, .joint_bytes = 64}),
                      ErrorCode::InvalidArgument, "whole number"));
    EXPECT_TRUE(fails(cache.upload(poses, {.joints = joints, .runs = {&past_the_end, 1}}),
                      ErrorCode::OutOfRange));
    EXPECT_TRUE(recording.written().empty());
    EXPECT_TRUE(poses.written().empty());
    EXPECT_TRUE(fails(cache.upload(recording, {joints}), ErrorCode::InvalidArgument, "own ring"));
}

TEST_F(Batches, DrawsInOneRecordingNeverOverwriteEachOtherOrWaitForThemselves) {
    Recording recording = begin(1);
    std::vector<Lease> draws(200);
    for (std::size_t draw = 0; draw < draws.size(); ++draw) {
        draws[draw] = ok(recording.upload(filled(700, draw)));
    }
    for (std::size_t draw = 0; draw < draws.size(); ++draw) {
        EXPECT_EQ(contents(draws[draw]), filled(700, draw));
    }
    EXPECT_TRUE(device.waits.empty());
    EXPECT_LT(device.pages_made, 16U);
}

TEST_F(Batches, AFrameLargerThanTheRingTakesAnOverflowPage) {
    const Lease lease = submit_frame(1, 100'000);
    EXPECT_EQ(contents(lease), filled(100'000, 1));
    EXPECT_EQ(ring.figures().overflows, 1U);
    EXPECT_GE(ring.figures().in_flight_bytes, 100'000U);
    complete(1);
    EXPECT_EQ(ring.figures().in_flight_bytes, 0U);
}

TEST_F(Batches, TheBackEndIsToldEveryRangeThatItMustFlush) {
    Recording recording = begin(1);
    ok(recording.lease(10));
    const Lease large = ok(recording.lease(5000));
    const Lease small = ok(recording.lease(20, 64));

    const std::span<const Lease> written = recording.written();
    ASSERT_EQ(written.size(), 2U);
    EXPECT_EQ(&written[0].page(), &small.page());
    EXPECT_EQ(written[0].size(), 84U);
    EXPECT_EQ(&written[1].page(), &large.page());
    EXPECT_EQ(written[1].size(), 5000U);
}

TEST_F(Batches, SubmittedBytesCanBeReusedOnlyWhileTheirSlotStillHasAReader) {
    const Lease first = submit_frame(1, 5000);
    Recording second = begin(2);
    EXPECT_EQ(contents(second.reuse(first).value()), filled(5000, 1));
    EXPECT_FALSE(second.reuse({}));
    Recording foreign = ok(cache.ring().begin({0, 1}));
    const Lease of_another_ring = ok(foreign.lease(8));
    ok(foreign.submit());
    EXPECT_FALSE(second.reuse(of_another_ring));
    ok(second.submit());

    complete(1);
    EXPECT_GE(ring.figures().in_flight_bytes, 5000U);
    complete(2);
    EXPECT_FALSE(begin(3).reuse(first));
    const Lease small = submit_frame(3);
    submit_frames(4, 6);
    EXPECT_FALSE(begin(7).reuse(small)) << "its slot has been granted again";
}

TEST_F(Batches, ASteadyFrameAllocatesNothingUnderAnyPolicy) {
    const auto bytes = filled(48 * 100, 1);
    const auto mesh = std::make_shared<int>();
    const BatchPart part{bytes};
    const PaletteRun run{.joint_count = 100};
    device.waits.reserve(1000);

    for (const auto policy : {UploadPolicy::Wait, UploadPolicy::Grow, UploadPolicy::Reuse}) {
        configure({.policy = policy});
        std::uint64_t fence = 0;
        const auto run_frames = [&] {
            for (int frame = 0; frame < 200; ++frame) {
                PosedRecording recording(ring, cache, {0, ++fence});
                Lease slice;
                ok(recording.main.upload({&part, 1}, {&slice, 1}));
                recording.upload({bytes, {&run, 1}});
                recording.main.keep(mesh);
                EXPECT_FALSE(recording.main.written().empty());
                recording.submit();
                advance_both(ring, cache, {0, std::max<std::uint64_t>(fence, 5) - 5});
            }
        };
        EXPECT_GT(allocations_during(run_frames), 0U);
        EXPECT_EQ(allocations_during(run_frames), 0U);
        EXPECT_GT(ring.figures().refusals, 0U);
    }
}

} // namespace
} // namespace stillframe::test
