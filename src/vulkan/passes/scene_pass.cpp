#include "vulkan/passes/scene_pass.hpp"

#include "vulkan/passes/scene_draws.hpp"

namespace stillframe::vulkan {

ScenePass::ScenePass(FramePlan& plan, const View& view, Features shading,
                     const ViewQueries& queries, const SceneImages& images)
    : area_(area_of(view.size)), images_(images),
      opaque_(plan_draws(plan, view, {view.opaque}, {Destination::Scene, shading, &queries})),
      deferred_(plan_draws(plan, view, {view.deferred},
                           {Destination::Scene, shading, &queries, view.tests.count > 0})),
      blended_(plan_draws(plan, view, {view.blended}, {Destination::Scene, shading, &queries})),
      occlusion_(plan, view, queries, deferred_.gated()), decals_(plan, view, shading),
      debug_(plan, view) {}

void ScenePass::record(Recorder& recorder, CameraCanvas& canvas) const {
    const vk::CommandBuffer commands = recorder.commands();
    const auto [color, depth] = images_;
    const bool pauses = !decals_.boxes().empty() || canvas.draws_at(PassPoint::AfterOpaque);
    const bool depth_outlasts = canvas.needs_depth_after_scene();

    color->transition(commands, use::discarded, use::color_attachment);
    depth->transition(commands, use::discarded, use::depth_attachment);
    recorder.begin_pass(
        area_, {{color->view(), empty_value}},
        {depth->view(), empty_value, occlusion_.gates() || pauses || depth_outlasts});
    opaque_.record(recorder);
    occlusion_.test(recorder);
    if (occlusion_.gates()) {
        recorder.end_pass();
        occlusion_.resolve(recorder);
        resume(recorder, pauses || depth_outlasts);
    }
    deferred_.record(recorder);
    if (pauses) {
        recorder.end_pass();
        recorder.lap(&DeviceTimes::scene);
        if (!decals_.boxes().empty()) {
            decals_.record(recorder, area_, *color, *depth);
            recorder.lap(&DeviceTimes::decal);
        }
        canvas.record(recorder, PassPoint::AfterOpaque);
        resume(recorder, depth_outlasts);
    }
    debug_.solid.record(recorder);
    blended_.record(recorder);
    debug_.overlaid.record(recorder);
    recorder.end_pass();
    recorder.lap(&DeviceTimes::scene);
    canvas.record(recorder, PassPoint::AfterBlended);
    color->transition(commands, use::color_attachment, use::sampled);
    if (!occlusion_.gates()) {
        occlusion_.resolve(recorder);
    }
}

void ScenePass::resume(Recorder& recorder, bool stores_depth) const {
    constexpr Use attachments = use::color_attachment | use::depth_attachment;
    barrier(recorder.commands(), attachments, attachments);
    recorder.begin_pass(area_, {{images_.color->view()}},
                        {.view = images_.depth->view(), .stored = stores_depth});
}

} // namespace stillframe::vulkan
