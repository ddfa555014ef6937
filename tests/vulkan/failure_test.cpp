// Each allocation, submit and wait of a frame fails in turn.

#include "slow_device.hpp"

#include <stillframe/publish/publisher.hpp>

#include <map>
#include <set>

namespace stillframe::test {
namespace {

using vulkan::DeviceCall;
using vulkan::Fault;

/// Every frame loads a mesh and a texture, whose red is the frame's sequence. It also runs an
/// occlusion test, answers a pick, fills a target and reads back.
class Failures : public testing::Test {
protected:
    Failures() {
        studio.add(heavy_cube(), {}, {{0, 0, -3}});
        ok(studio.scene.create({.appearance = {.mesh = mesh, .material = material},
                                .transform = {.scale = {4, 4, 1}}}));
    }

    Result<> draw(SlowDevice& device, const vulkan::ImageRef& target = nullptr) {
        ok(studio.scene.replace_mesh(mesh, ok(Mesh::create(quad()))));
        ok(studio.scene.replace_material(
            material, ok(make_material({.base_color_texture = {red_texel(++sequence)}}))));
        endings[ok(studio.preparer.request_pick(studio.scene, studio.camera, {8, 8})).value];
        const Result<> drawn = device->draw(
            studio.frame(), {{studio.camera, target, {}, {.color = true, .depth = true}}});
        if (drawn) {
            submitted.push_back(sequence);
        }
        return drawn;
    }

    /// The frames that were submitted, and no others, come back once each and look right.
    void expect_pictures(SlowDevice& device) {
        std::vector<std::uint64_t> shown;
        for (const vulkan::Readback& view : device.finish()) {
            shown.push_back(view.frame.sequence);
            EXPECT_EQ(view.rgba[0], view.frame.sequence % 256);
            EXPECT_EQ(view.depth[0], 5.0F);
        }
        EXPECT_EQ(shown, std::exchange(submitted, {}));
    }

    /// Gives how many of the picks were cancelled.
    std::size_t expect_no_question_left_open() {
        std::size_t cancelled = 0;
        for (const Pick& pick : studio.preparer.take_picks(studio.scene)) {
            ++endings.at(pick.id.value);
            cancelled += pick.outcome == PickOutcome::Cancelled ? 1 : 0;
        }
        for (const auto& [pick, count] : endings) {
            EXPECT_EQ(count, 1) << "pick " << pick;
        }
        return cancelled;
    }

    static auto holdings(SlowDevice& device) {
        ok(device->poll());
        const vulkan::RendererFigures figures = device->figures();
        const vulkan::DeviceMemoryFigures& memory = figures.memory;
        return std::tuple(memory.meshes, memory.textures, memory.attachments, memory.readbacks,
                          memory.allocated, figures.upload.page_bytes,
                          figures.upload.in_flight_bytes, figures.in_flight.size());
    }

    const vulkan::RendererSettings one_at_a_time{.samples = 1, .frames_in_flight = 1};
    const std::set<DeviceCall> every_kind{DeviceCall::Allocate, DeviceCall::Submit,
                                          DeviceCall::Wait};
    PlainStudio studio;
    MeshId mesh = ok(studio.scene.add_mesh(ok(Mesh::create(quad()))));
    MaterialId material = ok(studio.scene.add_material({}));
    std::uint64_t sequence = 0;
    std::vector<std::uint64_t> submitted;
    std::map<std::uint64_t, int> endings; ///< How often each pick has ended.
    std::set<DeviceCall> failed;
};

TEST_F(Failures, MemoryThatRunsOutBehindAPendingFrameCostsOnlyThatFrame) {
    SlowDevice device(one_at_a_time);
    const vulkan::ImageRef target = ok(device->create_image(studio.lens.size));
    ok(draw(device, target));
    expect_pictures(device);
    const auto healthy = holdings(device);

    for (std::size_t call = 0;; ++call) {
        SCOPED_TRACE(call);
        ok(draw(device, target));
        device.fail_after(call, Fault::OutOfMemory);
        const Result<vulkan::Picture> result = draw(device, target).and_then([&] {
            device.leave_pending(0);
            return device->read(target);
        });
        const std::optional<DeviceCall> kind = device.disarm();
        if (!kind) {
            break;
        }
        failed.insert(*kind);
        EXPECT_TRUE(fails(result, ErrorCode::OutOfMemory));

        device.leave_pending(0);
        ok(draw(device, target));
        expect_pictures(device);
        EXPECT_EQ(ok(device->read(target)).rgba[0], sequence % 256);
        EXPECT_EQ(expect_no_question_left_open(), 0U);
        EXPECT_EQ(holdings(device), healthy);
    }
    EXPECT_EQ(failed, every_kind);

    device.finish();
    studio.preparer.drain_feedback(studio.scene);
    const OcclusionCounts& counts = studio.preparer.occlusion_counts();
    EXPECT_GT(counts.returned, 0U);
    EXPECT_EQ(counts.issued, counts.returned + counts.applied_occluded);
}

TEST_F(Failures, MemoryThatRunsOutInTheFirstFrameLeavesNothingHalfMade) {
    for (std::size_t call = 0;; ++call) {
        SCOPED_TRACE(call);
        SlowDevice device(one_at_a_time);
        device.fail_after(call, Fault::OutOfMemory);
        const Result<> result = draw(device);
        if (!device.disarm()) {
            EXPECT_GT(call, 20U);
            break;
        }
        EXPECT_TRUE(fails(result, ErrorCode::OutOfMemory));
        const vulkan::RendererFigures left = device->figures();
        EXPECT_EQ(left.submitted_fence, 0U);
        EXPECT_EQ(left.memory.meshes + left.memory.textures + left.memory.attachments, 0U);

        ok(draw(device));
        expect_pictures(device);
        EXPECT_EQ(expect_no_question_left_open(), 0U);
    }
}

TEST_F(Failures, ALostDeviceCancelsItsFramesAndANewRendererDrawsTheSameScene) {
    for (std::size_t call = 0;; ++call) {
        SCOPED_TRACE(call);
        SlowDevice device(one_at_a_time);
        ok(draw(device));
        expect_pictures(device);
        EXPECT_EQ(expect_no_question_left_open(), 0U);

        ok(draw(device));
        device.fail_after(call, Fault::DeviceLost);
        const Result<> result = draw(device).and_then([&] { return device->wait_idle(); });
        const std::optional<DeviceCall> kind = device.disarm();
        if (!kind) {
            break;
        }
        failed.insert(*kind);
        EXPECT_TRUE(fails(result, ErrorCode::DeviceLost, "new renderer"));
        EXPECT_GE(expect_no_question_left_open(), 1U);
        EXPECT_TRUE(fails(device->poll(), ErrorCode::DeviceLost));
        EXPECT_TRUE(fails(device->wait_idle(), ErrorCode::DeviceLost));
        EXPECT_TRUE(fails(device->render(studio.frame()), ErrorCode::DeviceLost));
        ++sequence;
        submitted.clear();

        const vulkan::RendererFigures left = device->figures();
        EXPECT_TRUE(left.in_flight.empty());
        EXPECT_EQ(left.memory.meshes + left.memory.textures + left.memory.attachments, 0U);
        EXPECT_EQ(left.upload.in_flight_bytes, 0U);
    }
    EXPECT_EQ(failed, every_kind);
}

TEST_F(Failures, APickThatIsAskedForAfterTheDeviceWasLostEndsWithTheNextFrame) {
    SlowDevice device(one_at_a_time);
    device.fail_after(0, Fault::DeviceLost);
    EXPECT_TRUE(fails(draw(device), ErrorCode::DeviceLost));
    EXPECT_EQ(expect_no_question_left_open(), 1U);

    Publisher publisher(studio.preparer.id(), *device);
    const std::vector<std::function<bool(const Snapshot&)>> ways{
        [&](const Snapshot& frame) { return device->draw(frame, studio.color()).has_value(); },
        [&](const Snapshot& frame) { return device->render(frame).has_value(); },
        [&](const Snapshot& frame) {
            return publisher.publish(frame, studio.color()).completed();
        }};
    for (const auto& draws : ways) {
        endings[ok(studio.preparer.request_pick(studio.scene, studio.camera, {8, 8})).value];
        const Snapshot kept = studio.frame();
        EXPECT_FALSE(draws(kept));
        EXPECT_EQ(expect_no_question_left_open(), 1U);
    }
}

} // namespace
} // namespace stillframe::test
