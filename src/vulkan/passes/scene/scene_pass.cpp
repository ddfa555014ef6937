#include "vulkan/passes/scene/scene_pass.hpp"

#include "vulkan/passes/scene/blended_strata.hpp"
#include "vulkan/passes/scene/scene_draws.hpp"

namespace stillframe::vulkan {
namespace {

bool some_refuse_decals(const View& view) {
    return view.decals.count > 0 && !view.all_receive_decals;
}

DrawPurpose before_decals(const View& view, DrawPurpose purpose) {
    purpose.flag = some_refuse_decals(view) ? &InstancePlacement::receives_decals : nullptr;
    return purpose;
}

} // namespace

ScenePass::ScenePass(FramePlan& plan, const View& view, Features shading,
                     const ViewQueries& queries, const SceneImages& images,
                     const ViewBackground& background)
    : area_(area_of(view.size)), images_(images),
      opaque_(
          plan_draws(plan, view, {view.opaque},
                     before_decals(view, {Destination::Scene, shading, images.writes, &queries}))),
      deferred_(plan_draws(plan, view, {view.deferred},
                           before_decals(view, {Destination::Scene, shading, images.writes,
                                                &queries, view.tests.count > 0}))),
      solid_(plan_draws(plan, view, {view.blended}, {.solid_only = true})), blended_(&plan.arena),
      occlusion_(plan, view, queries, deferred_.gated(), images.writes),
      decals_(plan, view, shading), debug_(plan, view), has_blended_(view.blended.count > 0) {
    if (images.is_finished()) {
        sky_.emplace(plan, background, images.writes);
    }
    if (some_refuse_decals(view)) {
        after_decals_ = plan_draws(plan, view, {view.opaque, view.deferred},
                                   {.shading = shading,
                                    .writes = images.writes,
                                    .queries = &queries,
                                    .flag = &InstancePlacement::receives_decals,
                                    .flag_value = false});
    }
    const DrawPurpose blending{.shading = shading, .queries = &queries};
    const Slice<Draw> behind = before_glass(plan.frame, view);
    blended_.push_back({plan_draws(plan, view, {behind}, blending)});
    for (const Stratum& stratum :
         blended_strata(plan, view, plan.frame[view.blended].subspan(behind.count))) {
        blended_.push_back(
            {plan_draws_in_order(plan, view, stratum.draws, blending), stratum.stale});
    }
    const auto is_glass = [](const FrameMaterial& each) { return each.surface.transmits; };
    if (blended_.size() > 1 ||
        (plan.settings.warms_up && std::ranges::any_of(plan.frame.materials(), is_glass))) {
        backdrop_.emplace(plan, view, background);
    }
    if (!images.is_finished() && spares_unlit(plan, view)) {
        plan_marks(plan, view);
    }
}

void ScenePass::plan_marks(FramePlan& plan, const View& view) {
    const auto is_unlit = [&](const Draw& draw) {
        return plan.materials.traits(draw.material).unlit;
    };
    const std::initializer_list<Slice<Draw>> lists{view.opaque, view.deferred, view.blended};
    if (std::ranges::any_of(lists, [&](Slice<Draw> draws) {
            return std::ranges::any_of(plan.frame[draws], is_unlit);
        })) {
        ImageDesc desc = images_.color->desc();
        desc.format = marks_format;
        marks_ = &plan.attachment(desc);
        unlit_ = plan_draws(plan, view, lists, {Destination::UnlitMarks});
    }
}

void ScenePass::record(Recorder& recorder, CameraCanvas& canvas) const {
    const vk::CommandBuffer commands = recorder.commands();
    const DeviceImage* color = images_.color;
    const DeviceImage* depth = images_.depth;
    const bool finds = images_.findings != nullptr;
    const bool host_draws = canvas.draws_at(PassPoint::AfterOpaque);
    const bool has_rest = has_blended_ || !debug_.solid.empty() || !debug_.overlaid.empty() ||
                          (sky_ && sky_->draws());
    const bool parts = host_draws || (finds && has_rest);
    const bool pauses = parts || !decals_.boxes().empty();
    const bool depth_outlasts =
        canvas.needs_depth_after_scene() || marks_ != nullptr || (finds && has_blended_);
    const bool depth_outlasts_opaque = depth_outlasts || blended_.size() > 1;

    color->transition(commands, use::discarded, use::color_attachment);
    depth->transition(commands, use::discarded, use::depth_attachment);
    if (finds) {
        images_.findings->transition(commands, use::discarded, use::color_attachment);
    }
    begin(recorder, Part::Opaque, /*clears=*/true,
          occlusion_.gates() || pauses || depth_outlasts_opaque);
    opaque_.record(recorder);
    occlusion_.test(recorder);
    if (occlusion_.gates()) {
        recorder.end_pass();
        occlusion_.resolve(recorder);
        resume(recorder, Part::Opaque, pauses || depth_outlasts_opaque);
    }
    deferred_.record(recorder);
    if (!decals_.boxes().empty()) {
        recorder.end_pass();
        recorder.lap(&DeviceTimes::scene);
        decals_.record(recorder, area_, *color, *depth);
        recorder.lap(&DeviceTimes::decal);
        resume(recorder, Part::Opaque, parts || depth_outlasts_opaque);
    }
    after_decals_.record(recorder);
    if (parts) {
        recorder.end_pass();
        recorder.lap(&DeviceTimes::scene);
        canvas.record(recorder, PassPoint::AfterOpaque);
        resume(recorder, Part::Rest, depth_outlasts_opaque);
    }
    if (sky_) {
        sky_->record(recorder);
    }
    debug_.solid.record(recorder);
    record_blended(recorder, depth_outlasts);
    debug_.overlaid.record(recorder);
    recorder.end_pass();
    record_marks(recorder);
    recorder.lap(&DeviceTimes::scene);
    canvas.record(recorder, PassPoint::AfterBlended);
    if (!occlusion_.gates()) {
        occlusion_.resolve(recorder);
    }
}

void ScenePass::record_blended(Recorder& recorder, bool depth_outlasts) const {
    solid_.record(recorder);
    for (const PlannedStratum& stratum : blended_) {
        if (backdrop_ && &stratum != blended_.data()) {
            recorder.end_pass();
            backdrop_->capture(recorder, *images_.color, stratum.stale);
            resume(recorder, Part::Rest, depth_outlasts || &stratum != &blended_.back());
        }
        stratum.draws.record(recorder);
    }
}

void ScenePass::record_marks(Recorder& recorder) const {
    if (marks_ == nullptr) {
        return;
    }
    const vk::CommandBuffer commands = recorder.commands();
    marks_->transition(commands, use::discarded, use::color_attachment);
    barrier(commands, use::depth_attachment, use::depth_attachment);
    recorder.begin_pass(area_, {{marks_->view(), empty_value}}, {images_.depth->view()});
    unlit_.record(recorder);
    recorder.end_pass();
    marks_->transition(commands, use::color_attachment, use::sampled);
}

void ScenePass::begin(Recorder& recorder, Part part, bool clears, bool stores_depth) const {
    std::array<Attachment, feature::findings.size()> found;
    std::size_t count = 0;
    for (const auto kind :
         {Findings::Instance, Findings::Depth, Findings::Normal, Findings::Flow}) {
        if (part == Part::Opaque && (images_.writes & feature::findings[kind]) != 0) {
            found[count++] = images_.findings->attachment(kind, clears);
        }
    }
    const auto start = [&](const vk::ClearValue& value) {
        return clears ? std::optional(value) : std::nullopt;
    };
    recorder.begin_pass(
        area_, {{images_.color->view(), start(sky_ ? sky_->clear_value() : empty_value)}},
        {images_.depth->view(), start(empty_value), stores_depth}, std::span(found).first(count));
}

void ScenePass::resume(Recorder& recorder, Part part, bool stores_depth) const {
    constexpr Use attachments = use::color_attachment | use::depth_attachment;
    barrier(recorder.commands(), attachments, attachments);
    begin(recorder, part, /*clears=*/false, stores_depth);
}

} // namespace stillframe::vulkan
