#include "scene/placement.hpp"

#include "base/finite.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe {
namespace {

/// A basis as a rotation, after whatever is left of it: scale, shear and mirroring.
struct TurnedShape {
    glm::quat turn{1.0F, 0.0F, 0.0F, 0.0F};
    glm::mat3 shape;

    explicit TurnedShape(const glm::mat3& basis) : shape(basis) {
        const glm::mat3 facing{facing_of(basis)};
        if (is_finite(facing)) {
            turn = glm::quat_cast(facing);
            shape = glm::transpose(facing) * basis;
        }
    }
};

/// It may be a little short of unit length.
glm::quat turn_between(const glm::quat& from, const glm::quat& to, float share) {
    const glm::quat start = glm::normalize(from);
    const glm::quat end = glm::normalize(to);
    // Most steps turn by under 5°, and then the chord is within 3 µrad of the arc.
    if (const float cosine = glm::dot(start, end); std::abs(cosine) > 0.999F) {
        return start * (1.0F - share) + end * std::copysign(share, cosine);
    }
    return glm::slerp(start, end, share);
}

} // namespace

Placement blend_placements(const Placement& from, const Placement& to, float share) {
    const glm::dvec3 position = from.position() + (to.position() - from.position()) * double{share};
    if (!from.is_affine() && !to.is_affine()) {
        return Placement(Transform{position, turn_between(from.rotation(), to.rotation(), share),
                                   glm::mix(from.scale(), to.scale(), share)});
    }
    const TurnedShape a(from.basis());
    const TurnedShape b(to.basis());
    const glm::mat3 shape = a.shape * (1.0F - share) + b.shape * share;
    return Placement(
        Affine{basis_of(turn_between(a.turn, b.turn, share), glm::vec3{1.0F}) * shape, position});
}

} // namespace stillframe
