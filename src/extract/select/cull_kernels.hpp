#pragma once

// The vector code of frustum culling.

#include "extract/plan/volume.hpp"
#include "scene/objects/page.hpp"

namespace stillframe {

/// Those of the `wanted` lanes of 64 spheres that are not wholly outside any of the planes.
[[nodiscard]] Lanes cull_spheres(const CullSphere* spheres, Lanes wanted, const Planes& planes);

/// The spheres of the `wanted` lanes, with those that are `blending` a share of the way through
/// their step. Positions and scales are blended linearly, so these hold the blended objects. The
/// result is in the page, or else in `room`.
[[nodiscard]] const CullSphere* spheres_shown(const Page& page, Lanes wanted, Lanes blending,
                                              float share, PerLane<CullSphere>& room);

} // namespace stillframe
