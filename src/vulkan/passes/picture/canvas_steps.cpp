#include "vulkan/passes/picture/canvas_steps.hpp"

namespace stillframe::vulkan {
namespace {

bool is_blank(const CanvasSteps::Sheet& sheet) {
    return sheet.use.layout == use::discarded.layout;
}

} // namespace

void CanvasSteps::record(Recorder& recorder, PassPoint point) {
    const Step* open = nullptr;
    for (const Step& step : steps) {
        if (step.point != point) {
            continue;
        }
        if (open == nullptr || open->target != step.target || open->depth != step.depth ||
            !has_inputs_ready(step)) {
            if (open != nullptr) {
                recorder.end_pass();
            }
            prepare_inputs(recorder, step);
            begin_pass(recorder, step.target, step.depth);
            open = &step;
        }
        draw(recorder, step);
    }
    if (open != nullptr) {
        recorder.end_pass();
        recorder.lap(&DeviceTimes::passes);
    }
}

void CanvasSteps::leave_in(Recorder& recorder, std::uint32_t sheet, const Use& use) {
    if (Sheet& left = sheets[sheet]; left.use.layout != use.layout) {
        left.image->transition(recorder.commands(), std::exchange(left.use, use), use);
    }
}

bool CanvasSteps::has_inputs_ready(const Step& step) const {
    return std::ranges::all_of(step.inputs, [&](const Input& input) {
        return input.shown == nullptr &&
               (input.sheet == no_index || sheets[input.sheet].use.layout == use::sampled.layout);
    });
}

void CanvasSteps::prepare_inputs(Recorder& recorder, const Step& step) {
    for (const Input& input : step.inputs) {
        if (input.shown != nullptr) {
            recorder.refresh(*input.shown);
        } else if (input.sheet != no_index) {
            if (is_blank(sheets[input.sheet])) {
                begin_pass(recorder, input.sheet, no_index);
                recorder.end_pass();
            }
            leave_in(recorder, input.sheet, use::sampled);
        }
    }
}

void CanvasSteps::begin_pass(Recorder& recorder, std::uint32_t target, std::uint32_t depth) {
    const auto attach = [&](std::uint32_t index, const Use& use) {
        Sheet& sheet = sheets[index];
        const Attachment attachment{sheet.image->view(),
                                    is_blank(sheet) ? std::optional(empty_value) : std::nullopt};
        sheet.image->transition(recorder.commands(), std::exchange(sheet.use, use), use);
        return attachment;
    };
    recorder.begin_pass(area_of(sheets[target].size), {attach(target, use::color_attachment)},
                        depth != no_index ? attach(depth, use::depth_attachment) : Attachment{});
}

void CanvasSteps::draw(Recorder& recorder, const Step& step) const {
    if (!step.state.pipeline) {
        step.meshes.record(recorder);
        return;
    }
    std::array<Descriptor, std::tuple_size_v<decltype(step.inputs)>> inputs;
    std::ranges::transform(step.inputs, inputs.begin(), &Input::descriptor);
    recorder.bind_inputs(inputs);
    recorder.bind(step.state);
    recorder.push(step.constants);
    recorder.set_viewport(area_of(sheets[step.target].size), step.clip);
    recorder.commands().draw(step.vertex_count, 1, step.first_vertex, 0);
}

} // namespace stillframe::vulkan
