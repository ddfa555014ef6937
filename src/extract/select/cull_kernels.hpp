#pragma once

// The vector code of frustum culling.

#include "extract/plan/volume.hpp"
#include "scene/objects/page.hpp"

namespace stillframe {

/// Those of the `wanted` lanes of 64 spheres that are not wholly outside any of the planes.
[[nodiscard]] Lanes cull_spheres(const CullSphere* spheres, Lanes wanted, const Planes& planes);

/// A page's spheres a share of the way through its latest step. Positions and scales are blended
/// linearly, so these hold the blended objects.
void blend_spheres(const Page& page, float share, PerLane<CullSphere>& blended);

} // namespace stillframe
