#pragma once

#include <stillframe/base/math.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe {

/// `glm::abs` compiles to branches, which mixed signs make slow.
template <class T>
glm::vec<3, T> magnitudes(const glm::vec<3, T>& v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

/// Scale, then rotation. The quaternion may have any length but zero.
template <class T>
inline glm::mat<3, 3, T> basis_of(const glm::qua<T>& q, const glm::vec<3, T>& scale) {
    using Axis = glm::vec<3, T>;
    const T twice = 2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    const T x = q.x * twice;
    const T y = q.y * twice;
    const T z = q.z * twice;
    return {Axis{1 - q.y * y - q.z * z, q.x * y + q.w * z, q.x * z - q.w * y} * scale.x,
            Axis{q.x * y - q.w * z, 1 - q.x * x - q.z * z, q.y * z + q.w * x} * scale.y,
            Axis{q.x * z + q.w * y, q.y * z - q.w * x, 1 - q.x * x - q.y * y} * scale.z};
}

/// No vector grows by more than this. It is exact unless there is shear, and never too small
/// (Gershgorin's bound on the eigenvalues of the Gram matrix).
template <class T>
inline T max_stretch(const glm::mat<3, 3, T>& m) {
    const T xy = std::abs(glm::dot(m[0], m[1]));
    const T xz = std::abs(glm::dot(m[0], m[2]));
    const T yz = std::abs(glm::dot(m[1], m[2]));
    return std::sqrt(std::max({glm::dot(m[0], m[0]) + xy + xz, glm::dot(m[1], m[1]) + xy + yz,
                               glm::dot(m[2], m[2]) + xz + yz}));
}

inline float max_stretch(const glm::vec3& scale) {
    return std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
}

inline bool is_mirrored(const glm::mat3& m) {
    return glm::dot(glm::cross(m[0], m[1]), m[2]) < 0.0F;
}

inline bool is_mirrored(const Matrix3x4& m) {
    return is_mirrored(glm::mat3{glm::vec3(m.rows[0]), glm::vec3(m.rows[1]), glm::vec3(m.rows[2])});
}

/// The rotation that keeps a basis's -Z axis and, as nearly as it can, its +Y: where a camera or a
/// light is facing, whatever its scale. It is not finite if those two axes span no plane.
inline glm::dmat3 facing_of(const glm::mat3& basis) {
    const glm::dvec3 back = glm::normalize(glm::dvec3(basis[2]));
    const glm::dvec3 right = glm::normalize(glm::cross(glm::dvec3(basis[1]), back));
    return {right, glm::cross(back, right), back};
}

/// A rotation whose -Z is the unit vector `forward`, and whose +Y is near `up` if that is possible.
glm::dmat3 facing_along(const glm::dvec3& forward, const glm::dvec3& up = {0, 1, 0});

} // namespace stillframe
