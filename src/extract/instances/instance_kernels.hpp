#pragma once

// The vector code that turns items into instances. Objects at rest and objects that move go through
// the same arithmetic, so an object does not shift by a bit when it comes to rest.

#include "extract/instances/cluster.hpp"
#include "extract/plan/spaces.hpp"
#include "extract/scene_objects.hpp"

namespace stillframe {

/// Fills in the spheres, sets and bounds of a cluster whose items have been added, and whose
/// parents' spaces are known. It then writes their instances; but for a posed cluster it leaves
/// each object's place in `posed`, for `write_posed`.
void place_items(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster,
                 InstancePlacement* posed);

/// One object's evaluated pose.
struct PoseInFrame {
    const Matrix3x4* mounts = nullptr;
    const Matrix3x4* palettes = nullptr;   ///< All of the frame's.
    std::uint32_t first_joint = no_index;  ///< Among those, if it has any.
    std::uint32_t first_weight = no_index; ///< The same for morph weights.
};

/// Writes the instances of one item of a posed cluster.
void write_posed(const SceneObjects& scene, const Cluster& cluster, std::uint32_t lane,
                 const InstancePlacement& placed, const PoseInFrame& pose);

} // namespace stillframe
