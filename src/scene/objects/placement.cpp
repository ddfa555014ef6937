#include "scene/objects/placement.hpp"

#include "base/finite.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe {
namespace {

/// The rotation that keeps two of a basis's axes, `first` and the next, as nearly as it can. It is
/// not finite if they span no plane.
glm::mat3 turn_of(const glm::mat3& basis, glm::length_t first) {
    const glm::length_t second = (first + 1) % 3;
    const glm::length_t third = (first + 2) % 3;
    glm::dmat3 turn;
    turn[second] = glm::normalize(glm::dvec3(basis[second]));
    turn[third] = glm::normalize(glm::cross(glm::dvec3(basis[first]), turn[second]));
    turn[first] = glm::cross(turn[second], turn[third]);
    return turn;
}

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

/// Each basis is taken as a rotation after whatever is left of it: scale, shear and mirroring. One
/// that is too flat to have a rotation takes the other's, and then the blend is linear.
glm::mat3 basis_between(const glm::mat3& from, const glm::mat3& to, float share) {
    for (const glm::length_t first : {1, 2, 0}) {
        const glm::mat3 start = turn_of(from, first);
        const glm::mat3 end = turn_of(to, first);
        if (is_finite(start) && is_finite(end)) {
            const glm::quat turn = turn_between(glm::quat_cast(start), glm::quat_cast(end), share);
            return basis_of(turn, glm::vec3{1.0F}) *
                   (glm::transpose(start) * from * (1.0F - share) +
                    glm::transpose(end) * to * share);
        }
    }
    return from * (1.0F - share) + to * share;
}

} // namespace

Placement blend_placements(const Placement& from, const Placement& to, float share) {
    const glm::dvec3 position = from.position() + (to.position() - from.position()) * double{share};
    if (from.is_affine() || to.is_affine()) {
        return Placement(Affine{basis_between(from.basis(), to.basis(), share), position});
    }
    return Placement(Transform{position, turn_between(from.rotation(), to.rotation(), share),
                               glm::mix(from.scale(), to.scale(), share)});
}

glm::dmat4 matrix_of(const Placement& placement) {
    glm::dmat4 matrix{placement.is_affine() ? glm::dmat3(placement.basis())
                                            : basis_of(glm::dquat(placement.rotation()),
                                                       glm::dvec3(placement.scale()))};
    matrix[3] = {placement.position(), 1.0};
    return matrix;
}

Space Space::inner(const Placement& local) const {
    const glm::dmat4 product = to_world * matrix_of(local);
    const glm::mat3 basis{product};
    return {product,
            {glm::vec4{basis[0], max_stretch(basis)},
             glm::vec4{basis[1], local.mirrors() ? -axes[1].w : axes[1].w},
             glm::vec4{basis[2], 0.0F}}};
}

} // namespace stillframe
