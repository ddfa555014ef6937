#pragma once

#include "gltf/level/plan.hpp"

#include <stillframe/scene/scene.hpp>

namespace stillframe::gltf {

/// Relative to its parent's object. There is none while that parent is scaled to nothing.
[[nodiscard]] Result<Affine> placement_in(const Pose& pose, const Tree::Mounted& mounted);

/// Gives the object of a skinned node its share of the whole model's pose.
[[nodiscard]] Result<> pose_skin(Scene& scene, ObjectId object, const Look& look, const Pose& pose);

/// Brings what an animation affects of a level's objects, one for each node, to its pose of the
/// plan's model. A pose that the scene would refuse changes nothing.
[[nodiscard]] Result<> pose_level(Scene& scene, std::span<const ObjectId> objects, const Tree& tree,
                                  const LevelPlan& plan, const Animation& animation);

} // namespace stillframe::gltf
