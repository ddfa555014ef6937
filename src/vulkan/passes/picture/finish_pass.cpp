#include "vulkan/passes/picture/finish_pass.hpp"

#include "vulkan/passes/scene/scene_draws.hpp"

#include <deliver.frag.hpp>
#include <finish.frag.hpp>
#include <finish_multisampled.frag.hpp>
#include <screen.vert.hpp>

namespace stillframe::vulkan {

namespace {

Features tone_features(const PictureStyle& style) {
    const ToneMapping tones = is_lit(style.shading) ? style.post.tone_mapping : ToneMapping::None;
    return (tones == ToneMapping::Neutral ? feature::neutral_tones : 0) |
           (tones == ToneMapping::Filmic ? feature::filmic_tones : 0);
}

/// From a finished picture to an image of that format.
PipelineKey copying(vk::Format format, bool encodes) {
    return {shaders::screen_vert.words, shaders::deliver_frag.words,
            encodes ? feature::encodes_srgb : 0, Destination::Image, format};
}

} // namespace

Features FinishPass::finishing_in_scene(const FramePlan& plan, const View& view,
                                        const Output& output) {
    const PostProcess& post = view.style.post;
    const bool is_graded = is_lit(view.style.shading) &&
                           (post.saturation != 1.0F || post.vignette != 0.0F || post.bloom > 0.0F);
    const bool can = plan.limits.finishes_in_scene && !plan.resources.pipelines.multisampled() &&
                     !is_graded && !post.fxaa && !output.over && output.passes.empty();
    return can ? feature::encodes_srgb | tone_features(view.style) : 0;
}

FinishPass::FinishPass(FramePlan& plan, const View& view, const Output& output,
                       const Sources& sources, Extent room)
    : plan_(plan), view_(view), output_(output), scene_(*sources.scene.color),
      is_finished_(sources.scene.is_finished()), unlit_marks_(sources.unlit_marks),
      background_(sources.background), picture_(sources.picture), room_(room) {
    if (picture_ != nullptr) {
        to_picture_ = {plan.pipeline(development(scene_format,
                                                 feature::encodes_srgb | feature::premultiplied)),
                       picture_->view(), area_of(view.size)};
    }
}

PipelineKey FinishPass::development(vk::Format format, Features features) const {
    features |= background_.features | (unlit_marks_ != nullptr ? feature::spares_unlit : 0);
    features |= tone_features(view_.style) | (is_lit(view_.style.shading) ? feature::lit : 0);
    const bool multisampled = plan_.resources.pipelines.multisampled();
    const PipelineKey key{
        shaders::screen_vert.words,
        (multisampled ? shaders::finish_multisampled_frag : shaders::finish_frag).words, features,
        Destination::Image, format};
    if (plan_.settings.warms_up && spares_unlit(plan_, view_)) {
        PipelineKey other = key;
        other.features ^= feature::spares_unlit;
        plan_.resources.pipelines.want(other);
    }
    return key;
}

PipelineKey FinishPass::delivery(vk::Format format, bool encodes) const {
    return picture_ != nullptr || is_finished_
               ? copying(format, encodes)
               : development(format, encodes ? feature::encodes_srgb : 0);
}

// Blending by the device cannot decode sRGB in a UNORM image, or weigh a colour by the alpha beside
// it. So a view is laid over a copy of its target, wherever one can be made.
void FinishPass::add_target(const TargetImage& target) {
    if (target.own() == &scene_) {
        is_in_target_ = true;
        return;
    }
    PipelineKey key = delivery(target.format(), target.needs_encoding());
    if (output_.over && target.copyable()) {
        using enum vk::ImageUsageFlagBits;
        target_copy_ = &plan_.attachment({room_, target.format(), eSampled | eTransferDst},
                                         AttachmentRole::TargetCopy);
        key.features |= feature::over_copy;
    } else if (output_.over) {
        key.features |= feature::premultiplied;
        key.blend = AlphaMode::Premultiplied;
    }
    if (plan_.settings.warms_up && finishing_in_scene(plan_, view_, output_) != 0) {
        plan_.resources.pipelines.want(copying(target.format(), target.needs_encoding()));
    }
    target_ = &target;
    to_target_ = {plan_.pipeline(key), target.view(), area_of(view_.size, output_.offset),
                  key.blend != AlphaMode::Opaque};
}

void FinishPass::add_readback(const Allocation& memory, std::size_t offset) {
    memory_ = &memory;
    memory_offset_ = offset;
    if (is_finished_) {
        return;
    }
    readback_image_ = &plan_.attachment({room_, picture_format, copied_attachment});
    to_readback_ = {plan_.pipeline(delivery(picture_format, true)), readback_image_->view(),
                    area_of(view_.size)};
}

void FinishPass::record(Recorder& recorder, CameraCanvas& canvas) const {
    const vk::CommandBuffer commands = recorder.commands();
    if (is_finished_ && memory_ != nullptr) {
        scene_.transition(commands, use::color_attachment, use::copy_source);
        scene_.copy_out(commands, area_of(view_.size), *memory_, memory_offset_);
        scene_.transition(commands, use::copy_source, use::color_attachment);
    }
    if (!is_in_target_) {
        scene_.transition(commands, use::color_attachment, use::sampled);
    }
    if (target_copy_ != nullptr) {
        target_copy_->transition(commands, use::discarded, use::copy_destination);
        target_->copy_to(commands, to_target_.area, *target_copy_, /*is_open=*/true);
        target_copy_->transition(commands, use::copy_destination, use::sampled);
    }
    if (picture_ != nullptr) {
        picture_->transition(commands, use::discarded, use::color_attachment);
        draw(recorder, to_picture_, scene_);
        recorder.lap(&DeviceTimes::finish);
    }
    canvas.record(recorder, PassPoint::AfterToneMapping);

    const DeviceImage& source = picture_ != nullptr ? *picture_ : scene_;
    if (target_ != nullptr) {
        // An earlier view may have been drawn into the same target.
        barrier(commands, use::color_attachment, use::color_attachment);
        draw(recorder, to_target_, source);
    }
    if (readback_image_ != nullptr) {
        readback_image_->transition(commands, use::discarded, use::color_attachment);
        draw(recorder, to_readback_, source);
        readback_image_->transition(commands, use::color_attachment, use::copy_source);
        readback_image_->copy_out(commands, to_readback_.area, *memory_, memory_offset_);
    }
    recorder.lap(&DeviceTimes::finish);
}

void FinishPass::draw(Recorder& recorder, const Write& write, const DeviceImage& source) const {
    // An input that is not read must still have as many samples as the shader says.
    const DeviceImage* second = &source == &scene_ ? unlit_marks_ : target_copy_;
    recorder.begin_pass(write.area, {{.view = write.destination, .loaded = write.blends}});
    recorder.bind_inputs(std::array{recorder.unfiltered(source),
                                    recorder.unfiltered(second != nullptr ? *second : source),
                                    background_.sky});
    recorder.bind({.pipeline = write.pipeline, .tests_depth = false, .writes_depth = false});
    recorder.push(ViewBackground::Constants{background_.color, write.area.offset});
    recorder.commands().draw(3, 1, 0, 0);
    recorder.end_pass();
}

} // namespace stillframe::vulkan
