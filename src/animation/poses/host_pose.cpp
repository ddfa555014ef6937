#include "animation/poses/host_pose.hpp"

#include "animation/poses/blend_kernels.hpp"
#include "base/rotation.hpp"
#include "resource/models/rig.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stillframe {
namespace {

double extent_of(const Sphere& sphere) {
    return sphere.empty() ? 0.0 : glm::length(sphere.center) + sphere.radius;
}

/// An angle of up to half a turn is at most π times the sine of its half.
float angle_bound(const glm::quat& turn) {
    return std::numbers::pi_v<float> * glm::length(glm::vec3{turn.x, turn.y, turn.z});
}

/// Of all but the translation. It is Frobenius's, so no vector grows by more.
float norm_of(const Matrix3x4& m) {
    const glm::vec4 squares = m.rows[0] * m.rows[0] + m.rows[1] * m.rows[1] + m.rows[2] * m.rows[2];
    return std::sqrt(squares.x + squares.y + squares.z);
}

/// What a palette's matrices are applied to.
struct Unskinned {
    double extent = 0.0; ///< From the origin.
    bool morphs = false;
};

Unskinned unskinned_of(const Model& model, std::optional<Interval> host_weights) {
    const ModelDesc& desc = model.desc();
    Interval weights = host_weights.value_or(Interval{});
    for (const float weight : desc.morph_weights) {
        weights.add({weight, weight});
    }
    Unskinned all{.morphs = host_weights.has_value()};
    const detail::JointMount* mount = model.rig().mounts.data();
    for (const Part& part : desc.parts) {
        Sphere sphere = morphed_sphere(*part.mesh, weights);
        if (part.skin == no_index) {
            sphere = part.mount.joint == no_index
                         ? Sphere{}
                         : sphere.transformed((mount++)->from_palette.affine());
        }
        all.extent = std::max(all.extent, extent_of(sphere));
    }
    return all;
}

// A path strays from its chord by at most an eighth of its acceleration. Here that is the angle
// times the speed along the screw, and twice the angle times the speed of what the turn leaves
// over.
double skinning_stray(const Matrix3x4& from, const Matrix3x4& to, double angle,
                      const Unskinned& points) {
    const Matrix3x4 difference{
        {to.rows[0] - from.rows[0], to.rows[1] - from.rows[1], to.rows[2] - from.rows[2]}};
    const double change = norm_of(difference) * points.extent;
    const double left_over = change + angle * norm_of(from) * points.extent;
    const double chord = glm::length(difference.translation()) + change + left_over;
    return angle / 8 * (std::numbers::pi / 2 * chord + 2 * left_over) +
           (points.morphs ? change / 2 : 0.0);
}

Sphere around_both(Sphere sphere, const Sphere& other, double stray) {
    if (sphere.radius == Box::infinity || other.radius == Box::infinity || stray == Box::infinity) {
        return {.radius = Box::infinity};
    }
    sphere.add(other);
    sphere.radius += sphere.empty() ? 0.0 : stray;
    return sphere;
}

} // namespace

void HostPose::reserve_matrices(std::size_t count, std::uint32_t step) {
    matrices.reserve(count, step);
    if (step != 0) {
        turns.resize(std::max(turns.size(), count));
        strays.resize(turns.size());
    }
}

void HostPose::set_matrices(std::span<const Matrix3x4> values, const Sphere& sphere,
                            std::uint32_t step) {
    if (step != matrices.step()) {
        sphere_before = latest_sphere;
    }
    latest_sphere = sphere;
    matrices.set(values, step);
    find_turns(matrices.before(), values.data(), turns.data());
}

// A blend moves each end of a vector by its length times the angle that it is turned through. With
// their shares, that comes to at most a quarter of the whole angle for each.
Sphere HostPose::bounds_of_joints(const Model& model) {
    const std::span from = matrices.before();
    const std::span to = matrices.latest();
    if (from.empty()) {
        return latest_sphere;
    }
    const std::span parents = model.rig().parents;
    double stray = 0.0;
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
        strays[joint] = 0.0F;
        if (const std::uint32_t parent = parents[joint]; parent != no_index) {
            const float bones =
                glm::distance(from[joint].translation(), from[parent].translation()) +
                glm::distance(to[joint].translation(), to[parent].translation());
            strays[joint] = strays[parent] + angle_bound(turns[parent]) / 4 * bones;
        }
        if (const Sphere& carried = joint_spheres[joint]; !carried.empty()) {
            const float growth =
                angle_bound(turns[joint]) / 4 * (norm_of(from[joint]) + norm_of(to[joint]));
            stray = std::max(stray, strays[joint] + growth * extent_of(carried));
        }
    }
    return around_both(latest_sphere, sphere_before, stray);
}

Sphere HostPose::bounds_of_palette(const Model* model, const Mesh* mesh) const {
    const std::span before = matrices.before();
    if (before.empty()) {
        return latest_sphere;
    }
    const Unskinned unskinned =
        model != nullptr
            ? unskinned_of(*model, weight_range)
            : Unskinned{extent_of(morphed_sphere(*mesh, weight_range.value_or(Interval{}))),
                        weight_range.has_value()};
    const double radius = around_both(latest_sphere, sphere_before, 0.0).radius;
    double stray = 0.0;
    for (std::size_t i = 0; i < before.size(); ++i) {
        // Of a host's mesh with no bounds, all that is known is that its arcs end in the boxes.
        stray = std::max(stray, unskinned.extent == Box::infinity
                                    ? angle_bound(turns[i]) * radius / 2
                                    : skinning_stray(before[i], matrices.latest()[i],
                                                     angle_bound(turns[i]), unskinned));
    }
    return around_both(latest_sphere, sphere_before, stray);
}

// A blend turns both ends of each bone and each axis, and then mixes them, so none grows.
JointReach HostPose::reach_of_joint(const Model& model, std::uint32_t joint) const {
    const std::span to = matrices.latest();
    const std::span from = matrices.before().empty() ? to : matrices.before();
    const std::span parents = model.rig().parents;
    JointReach reach{.stretch = std::max(max_stretch(from[joint].affine().linear),
                                         max_stretch(to[joint].affine().linear))};
    for (std::uint32_t at = joint; at != no_index; at = parents[at]) {
        const auto bone = [&](std::span<const Matrix3x4> joints) {
            return glm::distance(joints[at].translation(), parents[at] == no_index
                                                               ? glm::vec3{0.0F}
                                                               : joints[parents[at]].translation());
        };
        reach.distance += std::max(bone(from), bone(to));
    }
    return reach;
}

// No part of a screw of up to half a turn goes farther than the whole.
JointReach HostPose::reach_in_palette(const Model& model, std::uint32_t joint) const {
    const auto& [entry, offset] = model.rig().palette_joints[joint];
    const Matrix3x4 to = entry == no_index ? Matrix3x4{} : matrices.latest()[entry];
    const Matrix3x4 from =
        entry == no_index || matrices.before().empty() ? to : matrices.before()[entry];
    const float stretch =
        std::max(max_stretch(from.affine().linear), max_stretch(to.affine().linear));
    return {glm::length(from.translation()) + glm::distance(from.translation(), to.translation()) +
                stretch * glm::length(offset.translation()),
            stretch * max_stretch(offset.affine().linear)};
}

} // namespace stillframe
