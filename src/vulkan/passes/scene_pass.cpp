#include "vulkan/passes/scene_pass.hpp"

#include "vulkan/passes/scene_draws.hpp"

namespace stillframe::vulkan {
namespace {

const DeviceImage* scene_image(FramePlan& plan, Extent room, vk::Format format,
                               vk::ImageUsageFlags usage) {
    return &plan.attachment({room, format, usage | vk::ImageUsageFlagBits::eSampled,
                             plan.resources.pipelines.samples()});
}

} // namespace

ScenePass::ScenePass(FramePlan& plan, const View& view, Features shading,
                     const ViewQueries& queries, Extent room)
    : area_(area_of(view.size)),
      color_(scene_image(plan, room, scene_format, vk::ImageUsageFlagBits::eColorAttachment)),
      depth_(
          scene_image(plan, room, depth_format, vk::ImageUsageFlagBits::eDepthStencilAttachment)),
      opaque_(plan_draws(plan, view, {view.opaque}, {Program::Shade, shading, &queries})),
      deferred_(plan_draws(plan, view, {view.deferred},
                           {Program::Shade, shading, &queries, view.tests.count > 0})),
      blended_(plan_draws(plan, view, {view.blended}, {Program::Shade, shading, &queries})),
      occlusion_(plan, view, queries, deferred_.gated()), decals_(plan, view, shading),
      debug_(plan, view) {}

void ScenePass::record(Recorder& recorder) const {
    const vk::CommandBuffer commands = recorder.commands();
    color_->transition(commands, use::discarded, use::color_attachment);
    depth_->transition(commands, use::discarded, use::depth_attachment);
    recorder.begin_pass(area_, {{color_->view(), empty_value}}, {depth_->view(), empty_value});
    opaque_.record(recorder);
    occlusion_.test(recorder);
    if (occlusion_.gates()) {
        recorder.end_pass();
        occlusion_.resolve(recorder);
        resume(recorder);
    }
    deferred_.record(recorder);
    if (!decals_.boxes().empty()) {
        recorder.end_pass();
        recorder.lap(&DeviceTimes::scene);
        decals_.record(recorder, area_, *color_, *depth_);
        recorder.lap(&DeviceTimes::decal);
        resume(recorder);
    }
    debug_.solid.record(recorder);
    blended_.record(recorder);
    debug_.overlaid.record(recorder);
    recorder.end_pass();
    color_->transition(commands, use::color_attachment, use::sampled);
    recorder.lap(&DeviceTimes::scene);
    if (!occlusion_.gates()) {
        occlusion_.resolve(recorder);
    }
}

void ScenePass::resume(Recorder& recorder) const {
    constexpr Use attachments = use::color_attachment | use::depth_attachment;
    barrier(recorder.commands(), attachments, attachments);
    recorder.begin_pass(area_, {{color_->view()}}, {depth_->view()});
}

} // namespace stillframe::vulkan
