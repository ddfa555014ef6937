#include "animation/host_pose.hpp"

#include "resource/rig.hpp"

#include <algorithm>

namespace stillframe {
namespace {

double extent_of(const Sphere& sphere) {
    return sphere.empty() ? 0.0 : glm::length(sphere.center) + sphere.radius;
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

Sphere around_both(Sphere sphere, const Sphere& other, double stray) {
    if (sphere.radius == Box::infinity || other.radius == Box::infinity) {
        return {.radius = Box::infinity};
    }
    sphere.add(other);
    sphere.radius += sphere.empty() ? 0.0 : stray;
    return sphere;
}

} // namespace

void HostPose::set_matrices(std::span<const Matrix3x4> values, const Sphere& sphere,
                            std::uint32_t step) {
    if (step != matrices.step()) {
        sphere_before = latest_sphere;
    }
    latest_sphere = sphere;
    matrices.set(values, step);
}

Sphere HostPose::bounds_of_joints(const Model& model) {
    if (matrices.before().empty()) {
        return latest_sphere;
    }
    joint_strays(model.rig().parents, matrices.before().data(), matrices.latest().data(),
                 strays.data());
    double stray = 0.0;
    for (std::size_t joint = 0; joint < strays.size(); ++joint) {
        if (const Sphere& sphere = joint_spheres[joint]; !sphere.empty()) {
            stray =
                std::max(stray, strays[joint].origin + strays[joint].growth * extent_of(sphere));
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
        const Matrix3x4& latest = matrices.latest()[i];
        // Of a host's mesh with no bounds, all that is known is that its arcs end in the boxes.
        stray = std::max(
            stray, unskinned.extent == Box::infinity
                       ? turn_bound(before[i], latest) * radius / 2
                       : skinning_stray(before[i], latest, unskinned.extent, unskinned.morphs));
    }
    return around_both(latest_sphere, sphere_before, stray);
}

} // namespace stillframe
