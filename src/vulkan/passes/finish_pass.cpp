#include "vulkan/passes/finish_pass.hpp"

namespace stillframe::vulkan {
namespace {

PipelineKey finish_key(const PictureStyle& style, vk::Format format, bool encodes) {
    Features features = encodes ? feature::encodes_srgb : 0;
    features |= style.background == Background::Sky ? feature::sky_behind : 0;
    if (style.shading == Shading::Lit) {
        const ToneMapping tones = style.post.tone_mapping;
        features |= feature::lit | (tones == ToneMapping::Neutral ? feature::neutral_tones : 0) |
                    (tones == ToneMapping::Filmic ? feature::filmic_tones : 0);
    }
    return {.program = Program::Finish, .features = features, .target = format};
}

} // namespace

FinishPass::FinishPass(FramePlan& plan, const View& view, const TargetImage& target,
                       glm::uvec2 offset)
    : area_(area_of(view.size, offset)),
      pipeline_(plan.pipeline(finish_key(view.style, target.format(), target.needs_encoding()))),
      destination_(target.view()) {}

FinishPass::FinishPass(FramePlan& plan, const View& view, Extent room, const Allocation& memory,
                       std::size_t offset)
    : area_(area_of(view.size)),
      pipeline_(plan.pipeline(finish_key(view.style, picture_format, true))),
      picture_(&plan.attachment({room, picture_format, copied_attachment})),
      destination_(picture_->view()), memory_(&memory), memory_offset_(offset) {}

void FinishPass::record(Recorder& recorder, const DeviceImage& scene) const {
    const vk::CommandBuffer commands = recorder.commands();
    if (picture_ == nullptr) {
        // An earlier view may have been drawn into the same target.
        barrier(commands, use::color_attachment, use::color_attachment);
        draw(recorder, scene);
        return;
    }
    picture_->transition(commands, use::discarded, use::color_attachment);
    draw(recorder, scene);
    picture_->transition(commands, use::color_attachment, use::copy_source);
    picture_->copy_out(commands, area_, *memory_, memory_offset_);
}

void FinishPass::draw(Recorder& recorder, const DeviceImage& scene) const {
    recorder.begin_pass(area_, {{destination_}});
    recorder.bind_input(scene);
    recorder.bind({.pipeline = pipeline_, .tests_depth = false, .writes_depth = false});
    recorder.push({area_.offset.x, area_.offset.y});
    recorder.commands().draw(3, 1, 0, 0);
    recorder.end_pass();
}

} // namespace stillframe::vulkan
