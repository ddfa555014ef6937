#include "vulkan/passes/frame_passes.hpp"

#include "vulkan/frame/view_block.hpp"
#include "vulkan/passes/lighting/lights.hpp"
#include "vulkan/passes/scene/scene_draws.hpp"
#include "vulkan/passes/warm_up.hpp"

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
    : has_passes_(
          !std::ranges::all_of(outputs, [](const Output& each) { return each.passes.empty(); })),
      targets_(&plan.arena), seen_(&plan.arena), groups_(&plan.arena) {
    std::pmr::vector<Request> requests(&plan.arena);
    requests.reserve(outputs.size());
    const auto ordered = order_outputs(plan.frame, outputs, images, plan.arena);
    for (const auto& [i, sees] : ordered) {
        const Channels& read = outputs[i].read;
        const View* view = plan.frame.find_view(outputs[i].camera);
        const auto index = static_cast<std::uint32_t>(view - plan.frame.views().data());
        note(requests.emplace_back(Request{
            .output = &outputs[i],
            .view = view,
            .view_index = index,
            .target = images[i] ? &TargetImage::of(*images[i]) : nullptr,
            .sees = sees,
            .painted = images[i] || read.color,
            .inspected = Findings::features_for(read) != 0 ||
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
        // Any pass may read an image that can be a texture, before it has been drawn.
        const bool may_be_read = has_passes_ && target->texture();
        targets_.push_back({target, target->blank() && (target->size() != size ||
                                                        request.output->over || may_be_read)});
    }
}

std::span<const FramePasses::Request> FramePasses::plan_group(FramePlan& plan,
                                                              std::span<const Request> requests) {
    const std::uint32_t device_side = std::bit_floor(plan.limits.image_side);
    ShadowLayout layout(plan.frame, std::min(device_side, most_atlas_side), &plan.arena);
    const std::uint32_t atlas = atlas_;
    std::size_t taken = 0;
    for (; taken < requests.size(); ++taken) {
        const Request& next = requests[taken];
        const auto draws = [&](const TargetImage* image) {
            return std::ranges::count(requests.first(taken), image, &Request::target) > 0;
        };
        if (std::ranges::any_of(next.sees, draws)) {
            atlas_ = std::min(atlas_ + 1, KeptShadows::atlas_count - 1);
            break;
        }
        if (next.painted) {
            if (!layout.has_room_for(*next.view)) {
                break;
            }
            layout.add(*next.view);
        }
    }
    Group& group = groups_.emplace_back(plan, std::move(layout), atlas);
    group.timed.first = plan.submission.queries.view_count();
    for (const Request& request : requests.first(taken)) {
        plan_camera(plan, request, group);
        group.timed.count += request.painted ? 1 : 0;
        for (const TargetImage* image : request.sees) {
            if (std::ranges::count(seen_, image) == 0) {
                const TextureRef& texture =
                    *std::ranges::find(plan.frame.textures(), image, TargetImage::behind);
                seen_.push_back(image);
                group.refreshed.push_back(image);
                // The budget may have left out every draw that would have made and held its copy.
                static_cast<void>(plan.texture(texture, {ColorSpace::Srgb}, {}));
            }
        }
    }
    return requests.subspan(taken);
}

FramePasses::Painting::Painting(FramePlan& plan, const Request& request, Features shading,
                                const ViewQueries& queries, const SceneImages& drawn_into,
                                Extent room)
    : images(drawn_into), background(plan, *request.view, *request.output),
      scene(plan, *request.view, shading, queries, images, background),
      canvas(plan, *request.view, *request.output, shading, images, background, scene.unlit_marks(),
             room),
      finish(plan, *request.view, *request.output,
             {images, scene.unlit_marks(), background, canvas.picture()}, room) {}

SceneImages FramePasses::scene_images(FramePlan& plan, const Request& request,
                                      const Camera& camera) const {
    const View& view = *request.view;
    const bool has_blended = view.blended.count > 0;
    const bool has_debug = !plan.frame.debug_lines().empty() || !plan.frame.debug_meshes().empty();

    // Whatever is laid over a surface needs its light. A warm-up plans for that, and asks for the
    // other pipelines besides.
    const Features finishing =
        has_blended || has_debug || view.decals.count > 0 || plan.settings.warms_up
            ? 0
            : FinishPass::finishing_in_scene(plan, view, *request.output);
    const DeviceImage* picture = nullptr;
    if (finishing != 0) {
        const TargetImage* target = request.target;
        picture = target != nullptr && target->own() != nullptr && target->size() == view.size
                      ? target->own()
                      : &plan.attachment({painted_room_, picture_format,
                                          copied_attachment | vk::ImageUsageFlagBits::eSampled});
    }
    SceneImages images(plan, painted_room_, AttachmentRole::Camera, picture);
    images.writes = finishing;

    // Blended surfaces are found afterwards, against the scene's depth. Debug draws would be in
    // that, and passes may leave it in any layout.
    if (const Features found = findings_in_scene(plan, *request.output);
        found != 0 && camera.findings &&
        (!has_blended || (!has_debug && request.output->passes.empty()))) {
        images.writes |= found;
        images.findings = &*camera.findings;
    }
    return images;
}

void FramePasses::plan_camera(FramePlan& plan, const Request& request, Group& group) const {
    const View& view = *request.view;
    const Channels& read = request.output->read;
    const ReadbackLayout layout(view.size, read);
    const ShownFrame* earlier =
        read.flow ? plan.resources.motion.before(plan.frame, view) : nullptr;
    const auto since = earlier != nullptr ? std::optional(earlier->time) : std::nullopt;
    const Allocation* readback =
        layout.end > 0
            ? &plan.submission.readbacks.add_view(plan.frame, request.view_index, read, since)
            : nullptr;

    Camera& camera = group.cameras.emplace_back();
    ViewBlock block = view_block(view, plan.frame);
    if (request.inspected) {
        camera.findings.emplace(plan, inspected_room_, read.flow);
        if (read.flow) {
            camera.flow.emplace(plan, view, earlier, *camera.findings, block);
        }
    }
    if (request.painted) {
        const ViewQueries queries = plan.submission.queries.add(
            request.view_index, OcclusionPass::choose_tests(plan, view));
        const Features shading = plan_shading(plan, view, group.shadows, block);
        camera.timed = {queries.position, 1};
        FinishPass& finish = camera.painting
                                 .emplace(plan, request, shading, queries,
                                          scene_images(plan, request, camera), painted_room_)
                                 .finish;
        if (request.target != nullptr) {
            finish.add_target(*request.target);
        }
        if (read.color) {
            finish.add_readback(*readback, layout.color);
        }
        if (plan.settings.warms_up) {
            warm_picture(plan, view, *request.output, shading);
        }
    }
    if (camera.findings) {
        camera.inspect.emplace(plan, request.view_index, read, readback, *camera.findings,
                               camera.painting ? &camera.painting->images : nullptr, block);
    }
    if (plan.settings.warms_up) {
        warm_draws(plan, {Destination::Inspection, view_facts(plan, view)});
        if (read.flow) {
            warm_draws(plan,
                       {Destination::Inspection, view_facts(plan, view), feature::finds_flow});
        }
    }
    camera.block = plan.tables.add_view(block);
}

void FramePasses::record(Recorder& recorder) {
    for (const OpenTarget& target : targets_) {
        recorder.open(*target.image);
        if (target.needs_clearing) {
            recorder.begin_pass(area_of(target.image->size()),
                                {{target.image->view(), empty_value}});
            recorder.end_pass();
            recorder.lap(&DeviceTimes::finish);
        }
    }
    for (Group& group : groups_) {
        recorder.charge(group.timed);
        for (const TargetImage* image : group.refreshed) {
            recorder.refresh(*image);
            recorder.lap(&DeviceTimes::upload);
        }
        group.shadows.record(recorder);
        recorder.lap(&DeviceTimes::shadow);
        for (Camera& camera : group.cameras) {
            record_camera(recorder, camera);
        }
    }
    recorder.close_targets();
}

void FramePasses::record_camera(Recorder& recorder, Camera& camera) {
    recorder.charge(camera.timed);
    recorder.bind_view(camera.block);
    if (camera.flow) {
        camera.flow->record(recorder);
        recorder.lap(&DeviceTimes::inspect);
    }
    if (std::optional<Painting>& painting = camera.painting) {
        painting->scene.record(recorder, painting->canvas);
        painting->finish.record(recorder, painting->canvas);
        recorder.drop_backdrop();
    }
    if (camera.inspect) {
        camera.inspect->record(recorder);
        recorder.lap(&DeviceTimes::inspect);
    }
}

} // namespace stillframe::vulkan
