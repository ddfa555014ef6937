#pragma once

#include <stillframe/base/bounds.hpp>

#include "scene/placement.hpp"

#include <limits>

namespace stillframe {

/// A sphere in floats. Far from the world's origin its centre is rounded by metres, which the
/// culling kernel allows for: that may keep an object too many, and never loses one.
struct CullSphere {
    glm::vec3 center{0.0F};
    float radius = 0.0F;

    [[nodiscard]] static constexpr CullSphere everywhere() {
        return {.radius = std::numeric_limits<float>::infinity()};
    }
    /// For a sphere in an object's own space, with room for the rounding of placing it.
    [[nodiscard]] static CullSphere around(const Sphere& local) {
        const glm::dvec3 offset = magnitudes(local.center);
        const double room = (offset.x + offset.y + offset.z) * 0x1p-20;
        return {local.center, static_cast<float>(std::max(local.radius, 0.0) + room)};
    }

    [[nodiscard]] bool is_centered() const { return center == glm::vec3{0.0F}; }

    /// From an object's own space to the world.
    [[nodiscard]] CullSphere placed(const Affine& at) const {
        return moved(is_centered() ? at.position : at.apply(center), max_stretch(at.linear));
    }
    [[nodiscard]] CullSphere placed(const Placement& at) const {
        return moved(is_centered() ? at.position() : at.affine().apply(center), at.stretch());
    }

private:
    [[nodiscard]] CullSphere moved(const glm::vec3& to, float stretch) const {
        // Scales multiply down a hierarchy, so finite edits can still add up to no usable bounds.
        const glm::vec3 size = magnitudes(to);
        const bool is_usable = size.x + size.y + size.z + radius * stretch < everywhere().radius;
        return is_usable ? CullSphere{to, radius * stretch} : everywhere();
    }
};

} // namespace stillframe
