#include "vulkan/passes/frame_passes.hpp"

#include "vulkan/frame/view_block.hpp"
#include "vulkan/passes/lights.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {
namespace {

/// At 4 bytes a texel, this is 256 MiB.
constexpr std::uint32_t most_atlas_side = 8192;

void widen(Extent& room, Extent size) {
    room = {std::max(room.width, size.width), std::max(room.height, size.height)};
}

} // namespace

FramePasses::FramePasses(FramePlan& plan, const Outputs& outputs, std::span<const ImageRef> images)
    : targets_(&plan.arena), cameras_(&plan.arena), groups_(&plan.arena) {
    std::pmr::vector<Request> requests(&plan.arena);
    requests.reserve(outputs.size());
    cameras_.reserve(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const Channels& read = outputs[i].read;
        const View* view = plan.frame.find_view(outputs[i].camera);
        const auto index = static_cast<std::uint32_t>(view - plan.frame.views().data());
        note(requests.emplace_back(Request{
            .output = &outputs[i],
            .view = view,
            .view_index = index,
            .target = images[i] ? &TargetImage::of(*images[i]) : nullptr,
            .painted = images[i] || read.color,
            .inspected = read.depth || read.normals || read.objects ||
                         !InspectPass::picks_of(plan.frame, index).empty(),
        }));
    }
    for (std::span<const Request> rest = requests; !rest.empty();) {
        rest = plan_group(plan, rest);
    }
}

void FramePasses::note(const Request& request) {
    const Extent size = request.view->size;
    widen(painted_room_, request.painted ? size : Extent{});
    widen(inspected_room_, request.inspected ? size : Extent{});
    const TargetImage* target = request.target;
    if (target != nullptr &&
        std::ranges::find(targets_, target, &OpenTarget::image) == targets_.end()) {
        targets_.push_back({target, target->blank() && target->size() != size});
    }
}

std::span<const FramePasses::Request> FramePasses::plan_group(FramePlan& plan,
                                                              std::span<const Request> requests) {
    const std::uint32_t device_side = std::bit_floor(plan.limits.image_side);
    ShadowLayout layout(plan.frame, std::min(device_side, most_atlas_side), &plan.arena);
    std::size_t taken = 0;
    for (; taken < requests.size(); ++taken) {
        if (const Request& next = requests[taken]; next.painted) {
            if (!layout.has_room_for(*next.view)) {
                break;
            }
            layout.add(*next.view);
        }
    }
    Group& group = groups_.emplace_back(Group{ShadowPass(plan, std::move(layout))});
    group.timed.first = plan.submission.queries.view_count();
    group.cameras = {count_of(cameras_), static_cast<std::uint32_t>(taken)};
    for (const Request& request : requests.first(taken)) {
        cameras_.push_back(plan_camera(plan, request, group.shadows));
        group.timed.count += request.painted ? 1 : 0;
    }
    return requests.subspan(taken);
}

FramePasses::Camera FramePasses::plan_camera(FramePlan& plan, const Request& request,
                                             const ShadowPass& shadows) const {
    const View& view = *request.view;
    const Channels& read = request.output->read;
    const ReadbackLayout layout(view.size, read);
    const Allocation* readback =
        layout.end > 0 ? &plan.submission.readbacks.add_view(plan.frame, request.view_index, read)
                       : nullptr;

    Camera camera;
    ViewBlock block = view_block(view, plan.frame.sky());
    if (request.painted) {
        const ViewQueries queries = plan.submission.queries.add(request.view_index, view.tests);
        camera.timed = {queries.position, 1};
        camera.scene.emplace(plan, view, plan_shading(plan, view, shadows, block), queries,
                             painted_room_);
    }
    if (request.target != nullptr) {
        camera.into_target.emplace(plan, view, *request.target, request.output->offset);
    }
    if (read.color) {
        camera.into_readback.emplace(plan, view, painted_room_, *readback, layout.color);
    }
    if (request.inspected) {
        camera.inspect.emplace(plan, request.view_index, read, readback, inspected_room_, block);
    }
    camera.block = plan.tables.add_view(block);
    return camera;
}

void FramePasses::record(Recorder& recorder) const {
    for (const OpenTarget& target : targets_) {
        target.image->open(recorder.commands());
        if (target.needs_clearing) {
            recorder.begin_pass(area_of(target.image->size()),
                                {{target.image->view(), empty_value}});
            recorder.end_pass();
            recorder.lap(&DeviceTimes::finish);
        }
    }
    for (const Group& group : groups_) {
        recorder.charge(group.timed);
        group.shadows.record(recorder);
        recorder.lap(&DeviceTimes::shadow);
        for (const Camera& camera :
             std::span(cameras_).subspan(group.cameras.first, group.cameras.count)) {
            record_camera(recorder, camera);
        }
    }
    for (const OpenTarget& target : targets_) {
        target.image->close(recorder.commands());
    }
}

void FramePasses::record_camera(Recorder& recorder, const Camera& camera) {
    recorder.charge(camera.timed);
    recorder.bind_view(camera.block);
    if (camera.scene) {
        camera.scene->record(recorder);
        for (const auto* finish : {&camera.into_target, &camera.into_readback}) {
            if (*finish) {
                (*finish)->record(recorder, camera.scene->color());
            }
        }
        recorder.lap(&DeviceTimes::finish);
    }
    if (camera.inspect) {
        camera.inspect->record(recorder);
        recorder.lap(&DeviceTimes::inspect);
    }
}

} // namespace stillframe::vulkan
