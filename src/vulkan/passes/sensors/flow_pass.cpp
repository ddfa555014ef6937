#include "vulkan/passes/sensors/flow_pass.hpp"

#include "vulkan/frame/view_block.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/quaternion.hpp>

#include <screen.vert.hpp>
#include <sky_flow.frag.hpp>

#include <bit>

namespace stillframe::vulkan {
namespace {

/// An index, or `no_index`, as a float that a texel fetch leaves as it is. See motion.glsl.
float index_as_float(std::uint32_t index) {
    return std::bit_cast<float>(index + 0x4000'0000U);
}

/// The rows that give a view's clip x, y and w, as columns.
glm::dmat3x4 screen_rows(const View& view) {
    const glm::dmat4 to_clip = clip_from_eye(view, view);
    return {glm::row(to_clip, 0), glm::row(to_clip, 1), glm::row(to_clip, 3)};
}

glm::dmat3 screen_from_sky(const View& view, const glm::quat& sky_rotation) {
    return glm::transpose(glm::dmat3(screen_rows(view))) *
           glm::mat3_cast(glm::normalize(glm::dquat(sky_rotation)));
}

glm::dmat3 sky_change(const Snapshot& frame, const View& view, const ShownFrame* earlier) {
    // With no perspective, all pixels show the same point of the sky.
    if (earlier == nullptr || view.projection[2][3] == 0.0F ||
        earlier->view.projection[2][3] == 0.0F) {
        return glm::dmat3(0.0);
    }
    const glm::dmat3 now = screen_from_sky(view, frame.sky().rotation);
    return (now - screen_from_sky(earlier->view, earlier->sky_rotation)) * glm::inverse(now);
}

/// What an instance was like in that frame, or nothing if no path leads from there.
std::optional<InstanceState> earlier_state(const InstanceState& now, const Mesh& mesh,
                                           const ShownInstances& shown) {
    const InstanceState* same = shown.find(now.object, now.part);
    const InstanceState* any = same != nullptr ? same : shown.find(now.object, no_index);
    if (any != nullptr && (any->object != now.object || any->continuity != now.continuity)) {
        return std::nullopt;
    }
    if (same == nullptr) {
        return now;
    }
    // The mesh may have been replaced by one that the earlier pose does not fit.
    InstanceState then = *same;
    if (!then.palette.empty() && then.palette.size() < mesh.joint_bounds().size()) {
        then.palette = now.palette;
    }
    if (!then.morph_weights.empty() &&
        then.morph_weights.size() < mesh.desc().morph_targets.size()) {
        then.morph_weights = now.morph_weights;
    }
    return then;
}

EarlierInstance earlier_record(FrameTables& tables, const InstanceState& now,
                               const InstanceState& then, const glm::dvec3& eye_travel) {
    const glm::dvec3 travel = (now.placement.position - then.placement.position) - eye_travel;
    return {.rows = Matrix3x4::from({then.placement.linear, travel}),
            .first_joint = index_as_float(tables.add_palette(then.palette)),
            .first_morph_weight = index_as_float(tables.add_morph_weights(then.morph_weights)),
            .has_path = 1.0F,
            .values = then.values};
}

/// Gives the index of the view's record, which those of its instances follow.
std::uint32_t add_earlier_records(FramePlan& plan, const View& view, const ShownFrame* earlier) {
    const View& earlier_view = earlier != nullptr ? earlier->view : view;
    const FrameInstances::Run run = plan.instances.add_view(view);
    const EarlierInstance no_path{.first_joint = index_as_float(no_index),
                                  .first_morph_weight = index_as_float(no_index)};
    std::vector<EarlierInstance> records(run.count, no_path);
    const auto follow = [&](const Draw& draw) {
        for (std::uint32_t i = draw.first; i < draw.first + draw.count; ++i) {
            const InstanceState now = state_of(plan.frame, draw, i);
            if (const auto then =
                    earlier_state(now, *plan.frame.meshes()[draw.mesh], *earlier->instances)) {
                records[i - run.first] =
                    earlier_record(plan.tables, now, *then, view.position - earlier_view.position);
            }
        }
    };
    if (earlier != nullptr) {
        for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
            std::ranges::for_each(plan.frame[draws], follow);
        }
    }

    const glm::dmat3x4 to_screen = screen_rows(earlier_view);
    const std::uint32_t first = plan.tables.add_record(
        EarlierView{.to_screen = to_screen,
                    .change = screen_rows(view) - to_screen,
                    .axes = glm::transpose(earlier_view.view),
                    .eye = earlier_view.position,
                    .time = static_cast<float>(earlier != nullptr ? earlier->time : 0.0),
                    .first_instance = glm::vec4(index_as_float(run.first + run.offset))});
    plan.tables.add_records(std::span<const EarlierInstance>(records));
    return first;
}

} // namespace

FlowPass::FlowPass(FramePlan& plan, const View& view, const ShownFrame* earlier,
                   const Findings& findings, ViewBlock& block)
    : image_(findings[Findings::Flow]), area_(area_of(view.size)),
      pipeline_(plan.pipeline({.vertex = shaders::screen_vert.words,
                               .fragment = shaders::sky_flow_frag.words,
                               .destination = Destination::Image,
                               .format = inspection_formats[Findings::Flow]})),
      sky_change_(glm::mat3(sky_change(plan.frame, view, earlier))) {
    block.earlier_view = add_earlier_records(plan, view, earlier);
}

void FlowPass::record(Recorder& recorder) const {
    const vk::CommandBuffer commands = recorder.commands();
    image_.transition(commands, use::discarded, use::color_attachment);
    recorder.begin_pass(area_, {{.view = image_.view(), .loaded = false}});
    recorder.bind({.pipeline = pipeline_, .tests_depth = false, .writes_depth = false});
    recorder.push(sky_change_);
    commands.draw(3, 1, 0, 0);
    recorder.end_pass();
    image_.transition(commands, use::color_attachment, use::color_attachment);
}

} // namespace stillframe::vulkan
