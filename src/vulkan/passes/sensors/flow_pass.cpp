#include "vulkan/passes/sensors/flow_pass.hpp"

#include "base/continuity.hpp"
#include "vulkan/frame/view_block.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/quaternion.hpp>

#include <screen.vert.hpp>
#include <sky_flow.frag.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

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

/// Whether two meshes are one surface in two shapes, whose vertices follow a pose in the same way.
bool have_same_vertices(const MeshDesc& a, const MeshDesc& b) {
    return a.positions.size() == b.positions.size() && a.topology == b.topology &&
           a.indices == b.indices && a.joints == b.joints && a.weights == b.weights &&
           std::ranges::equal(a.morph_targets, b.morph_targets, {}, &MorphTarget::positions,
                              &MorphTarget::positions);
}

EarlierInstance pathless_record(float path) {
    return {.first_joint = index_as_float(no_index),
            .first_morph_weight = index_as_float(no_index),
            .path = path};
}

/// Finds where the instances of one view were in an earlier frame.
class PathFinder {
public:
    PathFinder(FramePlan& plan, const View& view, const ShownFrame& earlier)
        : plan_(plan), arrays_(plan.frame), shown_(*earlier.instances),
          eye_travel_(view.position - earlier.view.position) {
        earlier.instances->compare_with(plan.frame);
    }

    /// For the draw's entry at that index of `Snapshot::entries`.
    EarlierInstance follow(const Draw& draw, std::uint32_t index) {
        const std::uint32_t entry = arrays_.entries[index];
        const InstanceState now = arrays_.state_of(draw, entry);
        if (shown_.has_rested(entry)) {
            return record_of(now, now);
        }
        const InstanceState* then = shown_.find(now.object, now.part);
        if (const InstanceState* any = then != nullptr ? then : shown_.find(now.object, no_index);
            any != nullptr &&
            (any->object != now.object || has_teleported(any->continuity, now.continuity))) {
            return pathless_record(EarlierInstance::no_path);
        }
        if (then == nullptr) {
            return pathless_record(EarlierInstance::unknown_path);
        }
        // With the same continuity, another mesh is only another level of detail.
        if (then->continuity == now.continuity || then->mesh == now.mesh) {
            return record_of(now, *then);
        }
        const DeviceMesh* drawn = plan_.mesh(draw.mesh);
        if (drawn == nullptr || !is_deformation(*then->mesh, *now.mesh)) {
            return pathless_record(EarlierInstance::unknown_path);
        }
        EarlierInstance record = record_of(now, *then);
        record.path = EarlierInstance::deformed_path;
        record.first_position =
            index_as_float(plan_.tables.add_positions(*then->mesh) -
                           static_cast<std::uint32_t>(drawn->full().first_vertex));
        return record;
    }

private:
    EarlierInstance record_of(const InstanceState& now, const InstanceState& then) {
        const glm::dvec3 travel = (now.placement.position - then.placement.position) - eye_travel_;
        const std::span<const float> weights = then.morph_weights.first(
            std::min(then.morph_weights.size(), now.mesh->desc().morph_targets.size()));
        return {.rows = Matrix3x4::from({then.placement.linear, travel}),
                .first_joint = index_as_float(plan_.tables.add_palette(then.palette)),
                .first_morph_weight = index_as_float(plan_.tables.add_morph_weights(weights)),
                .path = EarlierInstance::known_path,
                .values = then.values};
    }

    bool is_deformation(const Mesh& then, const Mesh& now) {
        const auto [answer, is_new] = deformations_.try_emplace({&then, &now});
        if (is_new) {
            answer->second = have_same_vertices(then.desc(), now.desc());
        }
        return answer->second;
    }

    FramePlan& plan_;
    InstanceArrays arrays_;
    const ShownInstances& shown_;
    glm::dvec3 eye_travel_;
    std::map<std::pair<const Mesh*, const Mesh*>, bool> deformations_;
};

/// Gives the index of the view's record, which those of its instances follow.
std::uint32_t add_earlier_records(FramePlan& plan, const View& view, const ShownFrame* earlier) {
    const View& earlier_view = earlier != nullptr ? earlier->view : view;
    const FrameInstances::Run run = plan.instances.add_view(view);
    std::vector<EarlierInstance> records(run.count, pathless_record(EarlierInstance::no_path));
    if (earlier != nullptr) {
        PathFinder paths(plan, view, *earlier);
        for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
            for (const Draw& draw : plan.frame[draws]) {
                for (std::uint32_t i = draw.first; i < draw.first + draw.count; ++i) {
                    records[i - run.first] = paths.follow(draw, i);
                }
            }
        }
    }

    const glm::dmat3x4 to_screen = screen_rows(earlier_view);
    const std::uint32_t first = plan.tables.add_record(EarlierView{
        .to_screen = to_screen,
        .change = screen_rows(view) - to_screen,
        .axes = glm::transpose(earlier_view.view),
        .eye = earlier_view.position,
        .age = static_cast<float>(earlier != nullptr ? plan.frame.time() - earlier->time : 0.0),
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
