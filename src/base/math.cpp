#include <stillframe/base/math.hpp>

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "base/rotation.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe {
namespace {

/// Where it can see the result widened again, GCC 12's vectoriser leaves out the rounding.
[[gnu::noinline]] glm::mat3 rounded(const glm::dmat3& matrix) {
    return matrix;
}

} // namespace

Affine::Affine(const Transform& transform)
    : position(transform.position), linear(basis_of(transform.rotation, transform.scale)) {}

Result<Affine> Affine::inverse() const {
    if (!is_finite(*this)) {
        return fail(ErrorCode::NotFinite, "the placement to invert has NaN or infinity");
    }
    const glm::mat3 back = rounded(glm::inverse(glm::dmat3(linear)));
    if (!is_finite(back)) {
        return fail(ErrorCode::InvalidArgument,
                    "the placement flattens space, and so has no inverse");
    }
    // With the rounded basis, so that the inverse takes this placement's own position to zero.
    return Affine{back, -(glm::dmat3(back) * position)};
}

Transform Affine::decomposed() const {
    glm::dmat3 axes(linear);
    const glm::dvec3 lengths{glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
    const double handedness = glm::determinant(axes) < 0.0 ? -1.0 : 1.0;
    axes[0] *= handedness;
    Transform transform{.position = position, .scale = lengths * glm::dvec3{handedness, 1, 1}};

    // The longest axis keeps its direction. Either of the others may have no length.
    const glm::length_t first = lengths.x >= std::max(lengths.y, lengths.z) ? 0
                                : lengths.y >= lengths.z                    ? 1
                                                                            : 2;
    const glm::length_t second = (first + 1) % 3;
    const glm::length_t third = (first + 2) % 3;
    if (lengths[first] > 0.0) {
        const glm::dvec3 forward = axes[first] / lengths[first];
        const glm::dvec3 up = axes[second] + glm::cross(axes[third], forward);
        const glm::dmat3 facing =
            glm::length(up) > 0.0 ? facing_along(forward, up) : facing_along(forward);
        axes[first] = forward;
        axes[second] = facing[1];
        axes[third] = facing[0];
        transform.rotation = glm::quat(glm::quat_cast(axes));
    }
    return transform;
}

Matrix3x4 Matrix3x4::from(const Affine& affine, const glm::dvec3& origin) {
    const glm::mat3& m = affine.linear;
    const glm::vec3 offset{affine.position - origin};
    return {{glm::vec4{m[0].x, m[1].x, m[2].x, offset.x},
             glm::vec4{m[0].y, m[1].y, m[2].y, offset.y},
             glm::vec4{m[0].z, m[1].z, m[2].z, offset.z}}};
}

Affine Matrix3x4::affine() const {
    const glm::mat3 transposed{glm::vec3(rows[0]), glm::vec3(rows[1]), glm::vec3(rows[2])};
    return {glm::transpose(transposed), translation()};
}

glm::dmat3 facing_along(const glm::dvec3& forward, const glm::dvec3& up) {
    glm::dvec3 right = glm::cross(forward, glm::normalize(up));
    if (glm::dot(right, right) < 1e-12) {
        const bool along_z = std::abs(forward.z) > 0.5;
        right = glm::cross(forward, along_z ? glm::dvec3{0, 1, 0} : glm::dvec3{0, 0, -1});
    }
    right = glm::normalize(right);
    return {right, glm::cross(right, forward), -forward};
}

Transform look_at(const glm::dvec3& eye, const glm::dvec3& target, const glm::dvec3& up) {
    const glm::dquat rotation = glm::quat_cast(facing_along(glm::normalize(target - eye), up));
    return {.position = eye, .rotation = glm::quat(rotation)};
}

} // namespace stillframe
