#include "animation/bounds/animated_bounds.hpp"

#include "base/rotation.hpp"
#include "resource/models/rig.hpp"

#include <algorithm>
#include <cmath>
#include <new>

namespace stillframe {
namespace {

/// Around every displacement of a vertex. `weight_of(target)` gives that target's interval.
template <class WeightOf>
Box morph_displacement(const Mesh& mesh, const WeightOf& weight_of) {
    Box sum{glm::dvec3{0.0}, glm::dvec3{0.0}};
    for (std::size_t target = 0; target < mesh.morph_bounds().size(); ++target) {
        const Box& moves = mesh.morph_bounds()[target];
        const Interval weight = weight_of(target);
        Box scaled;
        for (const double end : {weight.min, weight.max}) {
            scaled.add(moves.min * end);
            scaled.add(moves.max * end);
        }
        sum = {sum.min + scaled.min, sum.max + scaled.max};
    }
    return sum;
}

Sphere displaced(const Sphere& sphere, const Box& displacement) {
    if (sphere.empty()) {
        return sphere;
    }
    return {sphere.center + displacement.center(),
            sphere.radius + glm::length(displacement.size()) * 0.5};
}

/// From a joint's space to its parent's, for every local pose within the ranges.
Sphere swept(Sphere sphere, const detail::Rig& rig, std::size_t joint,
             std::span<const Interval> ranges) {
    const auto range = [&](Property property, std::size_t component) {
        return ranges[rig.index_of(property, joint, component)];
    };
    const auto box_of = [&](Property property) {
        const Interval x = range(property, 0);
        const Interval y = range(property, 1);
        const Interval z = range(property, 2);
        return Box{{x.min, y.min, z.min}, {x.max, y.max, z.max}};
    };

    const Box scale = box_of(Property::Scale);
    sphere.radius *= max_stretch(glm::vec3(glm::max(glm::abs(scale.min), glm::abs(scale.max))));
    sphere.radius += glm::length(scale.size() * sphere.center) * 0.5;
    sphere.center *= scale.center();

    const Box axis = box_of(Property::Rotation);
    const Interval w = range(Property::Rotation, 3);
    if (axis.min == axis.max && w.min == w.max) {
        const glm::quat fixed{w.min, glm::vec3(axis.min)};
        sphere.center = glm::dmat3(basis_of(fixed, glm::vec3{1.0F})) * sphere.center;
    } else {
        sphere = {glm::dvec3{0.0}, sphere.radius + glm::length(sphere.center)};
    }
    return displaced(sphere, box_of(Property::Translation));
}

void find_reaches(const detail::Rig& rig, std::span<const Interval> ranges,
                  std::vector<JointReach>& reaches) {
    reaches.resize(rig.parents.size());
    for (std::size_t joint = 0; joint < reaches.size(); ++joint) {
        const auto largest = [&](Property property) {
            return largest_of(rig, ranges, property, joint);
        };
        const std::uint32_t parent = rig.parents[joint];
        const JointReach above = parent == no_index ? JointReach{} : reaches[parent];
        reaches[joint] = {above.distance +
                              above.stretch * glm::length(largest(Property::Translation)),
                          above.stretch * max_stretch(largest(Property::Scale))};
    }
}

/// Poses are evaluated in floats, and these bounds in doubles.
Sphere with_rounding_room(Sphere sphere) {
    if (!sphere.empty()) {
        sphere.radius += sphere.radius * 1e-4 + glm::length(sphere.center) * 1e-6;
    }
    return sphere;
}

} // namespace

Sphere morphed_sphere(const Mesh& mesh, Interval weights) {
    return displaced(mesh.sphere(), morph_displacement(mesh, [&](std::size_t) { return weights; }));
}

// A skinned vertex is a convex blend of the places where each of its joints would put it. So a
// sphere that holds it fixed to each one of those joints holds the blend too.
void AnimatedBounds::gather_joint_spheres(const Model& model, std::optional<Interval> weights) {
    const ModelDesc& desc = model.desc();
    const Interval* weight_ranges =
        ranges_.data() + model.rig().index_of(Property::MorphWeights, 0);
    spheres_.assign(desc.joints.size() + 1, Sphere{});
    for (const Part& part : desc.parts) {
        const Box displacement = morph_displacement(*part.mesh, [&](std::size_t target) {
            return part.first_weight == no_index
                       ? Interval{}
                       : weights.value_or(weight_ranges[part.first_weight + target]);
        });
        if (part.skin == no_index) {
            spheres_[std::min<std::size_t>(part.mount.joint, desc.joints.size())].add(
                displaced(part.mesh->sphere(), displacement).transformed(part.mount.offset));
            continue;
        }
        const Skin& skin = desc.skins[part.skin];
        for (std::size_t i = 0; i < part.mesh->joint_bounds().size(); ++i) {
            const Sphere moved = Sphere::around(part.mesh->joint_bounds()[i]);
            spheres_[skin.joints[i]].add(
                displaced(moved, displacement).transformed(skin.inverse_binds[i].affine()));
        }
    }
}

Sphere AnimatedBounds::of_clips(const Model& model, const Repertoire& repertoire,
                                std::optional<Interval> weights) {
    return weights ? solve(model, repertoire, weights) : solution_of(model, repertoire).sphere;
}

JointReach AnimatedBounds::reach_of(const Model& model, const Repertoire& repertoire,
                                    std::uint32_t joint) {
    return solution_of(model, repertoire).reaches[joint];
}

const AnimatedBounds::Solution& AnimatedBounds::solution_of(const Model& model,
                                                            const Repertoire& repertoire) {
    if (const auto known = known_.find(repertoire); known != known_.end()) {
        return known->second;
    }
    latest_.sphere = solve(model, repertoire, {});
    find_reaches(model.rig(), ranges_, latest_.reaches);
    // Layers combine in more ways than are worth keeping.
    constexpr std::size_t most_kept = 4096;
    if (known_.size() == most_kept) {
        known_.clear();
    }
    try {
        Key key{repertoire.clips, {repertoire.influences.begin(), repertoire.influences.end()}};
        return known_.emplace(std::move(key), latest_).first->second;
    } catch (const std::bad_alloc&) {
        return latest_;
    }
}

Sphere AnimatedBounds::solve(const Model& model, const Repertoire& repertoire,
                             std::optional<Interval> weights) {
    find_ranges(model, repertoire, ranges_, other_ranges_);
    gather_joint_spheres(model, weights);
    if (!std::ranges::all_of(ranges_, [](const Interval& range) {
            return std::isfinite(range.min) && std::isfinite(range.max);
        })) {
        return {.radius = Box::infinity};
    }

    const detail::Rig& rig = model.rig();
    for (std::size_t joint = rig.parents.size(); joint-- > 0;) {
        Sphere& parent = spheres_[std::min<std::size_t>(rig.parents[joint], rig.parents.size())];
        if (spheres_[joint].radius == Box::infinity) {
            parent = spheres_[joint];
        } else if (!spheres_[joint].empty()) {
            parent.add(swept(spheres_[joint], rig, joint, ranges_));
        }
    }
    return rig.parents.empty() ? spheres_.back() : with_rounding_room(spheres_.back());
}

std::span<const Sphere> AnimatedBounds::joint_spheres(const Model& model,
                                                      std::optional<Interval> weights) {
    find_ranges(model, {}, ranges_, other_ranges_);
    gather_joint_spheres(model, weights);
    return spheres_;
}

Sphere pose_sphere(std::span<const Sphere> joint_spheres, std::span<const Matrix3x4> joints) {
    Sphere sphere = joint_spheres.back();
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        if (!joint_spheres[joint].empty()) {
            sphere.add(joint_spheres[joint].transformed(joints[joint].affine()));
        }
    }
    return with_rounding_room(sphere);
}

} // namespace stillframe
