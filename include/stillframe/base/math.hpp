#pragma once

/// \file
/// Conventions are glTF's: right-handed, +Y up, metres. Cameras, lights and decals face along -Z.

#include <stillframe/base/error.hpp>

#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace stillframe {

static_assert(sizeof(glm::vec3) == 12 && alignof(glm::vec4) == 4 && offsetof(glm::quat, w) == 12,
              "Stillframe needs GLM's packed types and xyzw quaternions: build without "
              "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES and GLM_FORCE_QUAT_DATA_WXYZ");

/// The quarter turn about X that takes +Y to +Z, and +Z to -Y. In a world whose up is +Z, it is the
/// rotation of the `Sky` and of an upright glTF model.
inline const glm::quat z_up{0.70710678F, 0.70710678F, 0.0F, 0.0F};

/// A placement: scale, then rotation, then position. The rotation need not be normalised.
struct Transform {
    glm::dvec3 position{0.0};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
    glm::vec3 scale{1.0F};
};

/// Any affine placement, shear included.
struct Affine {
    glm::dvec3 position;
    glm::mat3 linear;

    /// The identity.
    Affine() : position(0.0), linear(1.0F) {}
    /// From a matrix whose columns are the axes, and a position.
    Affine(const glm::mat3& basis, const glm::dvec3& origin) : position(origin), linear(basis) {}
    /// The same placement as the transform.
    explicit Affine(const Transform& transform);
    /// From a 4 × 4 matrix, whose last row is ignored.
    explicit Affine(const glm::dmat4& matrix) : position(matrix[3]), linear(matrix) {}

    /// Transforms a point.
    [[nodiscard]] glm::dvec3 apply(const glm::dvec3& point) const {
        return glm::dmat3(linear) * point + position;
    }
    /// The placement that undoes this one. It fails if this one flattens space, or is not finite.
    [[nodiscard]] Result<Affine> inverse() const;
    /// The same placement as a `Transform`, without any shear. A mirror becomes a negative scale
    /// along X.
    [[nodiscard]] Transform decomposed() const;
    /// `inner` first, then `outer`.
    friend Affine operator*(const Affine& outer, const Affine& inner) {
        return {outer.linear * inner.linear, outer.apply(inner.position)};
    }
};

/// An affine matrix as a device reads it: three rows, with the translation in `w`.
struct Matrix3x4 {
    std::array<glm::vec4, 3> rows{glm::vec4{1, 0, 0, 0}, glm::vec4{0, 1, 0, 0},
                                  glm::vec4{0, 0, 1, 0}};

    /// Converts to floats. `origin` is first subtracted from the position, in double precision.
    [[nodiscard]] static Matrix3x4 from(const Affine& affine, const glm::dvec3& origin = {0, 0, 0});

    /// The same placement as an `Affine`.
    [[nodiscard]] Affine affine() const;
    /// The last column.
    [[nodiscard]] glm::vec3 translation() const { return {rows[0].w, rows[1].w, rows[2].w}; }
    /// Transforms a point.
    [[nodiscard]] glm::vec3 apply(const glm::vec3& point) const {
        const glm::vec4 p{point, 1.0F};
        return {glm::dot(rows[0], p), glm::dot(rows[1], p), glm::dot(rows[2], p)};
    }
    friend bool operator==(const Matrix3x4&, const Matrix3x4&) = default;
};

/// A size in pixels.
struct Extent {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    friend constexpr bool operator==(const Extent&, const Extent&) = default;
};

/// A transform at `eye` whose -Z faces `target`, and whose +Y is as near to `up` as it can be.
/// Looking straight along `up` is allowed. If the two points are the same, the rotation is not
/// finite, and a scene refuses it.
[[nodiscard]] Transform look_at(const glm::dvec3& eye, const glm::dvec3& target,
                                const glm::dvec3& up = {0, 1, 0});

} // namespace stillframe
