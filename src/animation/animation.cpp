#include <stillframe/animation/animation.hpp>

#include "animation/playback/parameters.hpp"
#include "animation/poses/deformed_vertex.hpp"
#include "animation/poses/pose_evaluator.hpp"
#include "base/fail.hpp"
#include "resource/models/description_checks.hpp"

#include <algorithm>

namespace stillframe {
namespace {

Box part_bounds(const Part& part, const Pose& pose, std::span<const Matrix3x4> palette) {
    const Affine placement = pose.place(part.mount);
    if (part.mesh->host_handle()) {
        Box box = palette.empty() ? part.mesh->bounds().transformed(placement) : Box{};
        for (const Matrix3x4& joint : palette) {
            box.add(part.mesh->bounds().transformed(joint.affine()));
        }
        return box;
    }
    const MeshDesc& mesh = part.mesh->desc();
    const auto weights = part.first_weight == no_index
                             ? std::span<const float>{}
                             : std::span<const float>(pose.morph_weights)
                                   .subspan(part.first_weight, mesh.morph_targets.size());
    Box box;
    std::vector<bool> visited(mesh.positions.size());
    for (const std::uint32_t vertex : mesh.indices) {
        if (!visited[vertex]) {
            visited[vertex] = true;
            box.add(placement.apply(deformed_vertex(mesh, vertex, weights, palette)));
        }
    }
    return box;
}

struct BoundedPart {
    const Part* part;
    Box at_most;
};

/// The parts that reach farthest along each axis come first, so that most of the others are seen to
/// add nothing before their vertices are read.
std::vector<BoundedPart> outermost_first(const Model& model, const Pose& pose) {
    std::vector<BoundedPart> parts;
    for (const Part& part : model.desc().parts) {
        if (std::ranges::binary_search(
                pose.hidden_parts, static_cast<std::uint32_t>(&part - model.desc().parts.data()))) {
            continue;
        }
        const bool is_rigid = part.skin == no_index && part.first_weight == no_index;
        parts.push_back({&part, is_rigid ? part.mesh->bounds().transformed(pose.place(part.mount))
                                         : Box::unbounded()});
    }
    auto next = parts.begin();
    for (int side = 0; side < 6 && next != parts.end(); ++side, ++next) {
        const auto reach = [&](const BoundedPart& one) {
            return side < 3 ? one.at_most.max[side] : -one.at_most.min[side - 3];
        };
        std::iter_swap(next, std::ranges::max_element(next, parts.end(), {}, reach));
    }
    return parts;
}

Pose pose_of(const Model& model, const Animation& animation, Matrix3x4* palette) {
    Pose pose{.joints = std::vector<Matrix3x4>(model.desc().joints.size()),
              .morph_weights = model.desc().morph_weights};
    PoseEvaluator evaluator;
    evaluator.reserve(model);
    const ClipSteps clips(model, animation);
    evaluator.evaluate(model, clips.latest(),
                       {.palette = palette, .weights = pose.morph_weights.data()});
    for (std::size_t joint = 0; joint < pose.joints.size(); ++joint) {
        pose.joints[joint] = evaluator.joint(model, joint);
    }
    std::vector<float> shown;
    sample_visibility(model, clips.latest(), {}, shown);
    for (std::size_t i = 0; i < shown.size(); ++i) {
        if (shown[i] <= least_shown) {
            pose.hidden_parts.push_back(model.rig().driven_parts[i]);
        }
    }
    return pose;
}

} // namespace

Affine Pose::place(const Mount& mount) const {
    return mount.joint == no_index ? mount.offset : joints[mount.joint].affine() * mount.offset;
}

Result<Pose> evaluate_pose(const Model& model, const Animation& animation) {
    STILLFRAME_TRY(check_animation(model, animation));
    return pose_of(model, animation, nullptr);
}

Result<ModelCamera> evaluate_camera(const Model& model, std::uint32_t camera,
                                    const Animation& animation) {
    STILLFRAME_TRY(check_animation(model, animation));
    if (camera >= model.desc().cameras.size()) {
        return fail(ErrorCode::OutOfRange, "there is no camera {}: the model has {}", camera,
                    model.desc().cameras.size());
    }
    ModelCamera rest = model.desc().cameras[camera];
    ModelCamera driven = rest;
    const ClipSteps clips(model, animation);
    sample_parameters(model, clips.latest(), Property::Camera, [&](const ParameterSample& sample) {
        if (const Channel& channel = *sample.channel; channel.target == camera) {
            sample.add_to(parameter_of(driven, channel.parameter),
                          parameter_of(rest, channel.parameter));
        }
    });
    STILLFRAME_TRY(check_projection(driven.projection, {1, 1}));
    return driven;
}

Result<Box> posed_bounds(const Model& model, const Animation& animation) {
    STILLFRAME_TRY(check_animation(model, animation));
    std::vector<Matrix3x4> palettes(model.rig().palette_size);
    const Pose pose = pose_of(model, animation, palettes.data());
    Box box;
    for (const auto& [part, at_most] : outermost_first(model, pose)) {
        if (box.contains(at_most.min) && box.contains(at_most.max)) {
            continue;
        }
        std::span<const Matrix3x4> palette;
        if (part->skin != no_index) {
            palette = std::span(palettes).subspan(model.rig().skin_starts[part->skin],
                                                  model.desc().skins[part->skin].joints.size());
        }
        box.add(part_bounds(*part, pose, palette));
    }
    return box;
}

Result<Sphere> culling_bounds(const Model& model, const Animation& animation) {
    STILLFRAME_TRY(check_animation(model, animation));
    return AnimatedBounds{}.of_clips(model, ClipSteps(model, animation).repertoire());
}

} // namespace stillframe
