#pragma once

// The vector code of queries.

#include "scene/objects/page.hpp"
#include "scene/queries/reach.hpp"

namespace stillframe {

/// A sphere swept along a line, in floats, with room for their rounding.
struct Capsule {
    /// Around that length of the reach, relative to `origin`.
    Capsule(const Reach& reach, double sweep, const glm::dvec3& origin = glm::dvec3{0.0});

    glm::vec3 start;
    glm::vec3 direction{0.0F}; ///< Of unit length, or else zero.
    float length = 0.0F;
    float radius;
};

/// Those of 64 spheres that may touch it.
[[nodiscard]] Lanes spheres_touching(const CullSphere* spheres, const Capsule& capsule);

} // namespace stillframe
