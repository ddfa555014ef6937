#pragma once

// The vector code of choosing levels of detail.

#include "extract/instances/cluster.hpp"

namespace stillframe {

inline constexpr float least_distance = 1e-12F;

/// How one camera sees one cluster.
struct Sight {
    glm::vec3 eye;       ///< Relative to the cluster's origin.
    float rounding;      ///< How much nearer than it seems anything may be.
    float at_one_metre;  ///< Pixels to the metre,
    bool is_perspective; ///< and whether distance matters.
};

/// Raises the densities of these items to what the camera sees of their nearest parts.
void raise_densities(const Cluster& cluster, const Sight& sight, const WideLanes& lanes,
                     Cluster::PerItem<float>& densities);

/// The items whose densities lie outside their bands. It also finds the band that all have in
/// common.
[[nodiscard]] WideLanes find_out_of_band(const Cluster& cluster,
                                         const Cluster::PerItem<float>& densities,
                                         Cluster::Band& common);

} // namespace stillframe
