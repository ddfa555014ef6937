#pragma once

#include <stillframe/base/math.hpp>

#include "base/rotation.hpp"

#include <glm/matrix.hpp>

#include <array>
#include <cstdint>
#include <cstring>

namespace stillframe {

/// No vector grows by more than this.
[[nodiscard]] inline float stretch_of(const Transform& transform) {
    return max_stretch(transform.scale);
}

/// For a matrix it is the Frobenius norm, which is cheap and at most √3 times too large.
[[nodiscard]] inline float stretch_of(const Affine& affine) {
    const glm::mat3& m = affine.linear;
    return std::sqrt(glm::dot(m[0], m[0]) + glm::dot(m[1], m[1]) + glm::dot(m[2], m[2]));
}

/// A `Transform` or an `Affine`, as it was given, in one cache line. A matrix is made from it only
/// for an object that a frame selects.
class Placement {
public:
    /// Where a transform's quaternion and scale lie among the numbers. The first two are then zero.
    static constexpr std::size_t rotation_at = 2;
    static constexpr std::size_t scale_at = 6;

    Placement() = default;
    explicit Placement(const Transform& transform) { assign(transform); }
    explicit Placement(const Affine& affine) { assign(affine); }

    void assign(const Affine& affine) {
        position_ = affine.position;
        for (glm::length_t i = 0; i < 9; ++i) {
            numbers_[i] = affine.linear[i / 3][i % 3];
        }
        is_affine_ = 1;
    }
    void assign(const Transform& transform) {
        position_ = transform.position;
        numbers_[0] = numbers_[1] = 0.0F;
        std::memcpy(&numbers_[rotation_at], &transform.rotation, sizeof transform.rotation);
        std::memcpy(&numbers_[scale_at], &transform.scale, sizeof transform.scale);
        is_affine_ = 0;
    }

    [[nodiscard]] bool is_affine() const { return is_affine_ != 0; }
    [[nodiscard]] const glm::dvec3& position() const { return position_; }

    // These three are for a placement that is not affine.
    [[nodiscard]] glm::quat rotation() const {
        const float* q = &numbers_[rotation_at];
        return {q[3], q[0], q[1], q[2]};
    }
    [[nodiscard]] glm::vec3 scale() const {
        return {numbers_[scale_at], numbers_[scale_at + 1], numbers_[scale_at + 2]};
    }
    [[nodiscard]] Transform transform() const { return {position_, rotation(), scale()}; }

    [[nodiscard]] glm::mat3 basis() const {
        const auto& n = numbers_;
        return is_affine() ? glm::mat3{n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]}
                           : basis_of(rotation(), scale());
    }
    [[nodiscard]] Affine affine() const { return {basis(), position_}; }
    [[nodiscard]] float stretch() const {
        return is_affine() ? stretch_of(affine()) : max_stretch(scale());
    }
    /// A scale of zero counts as positive, so that a flat sprite can be mirrored.
    [[nodiscard]] bool mirrors() const {
        const glm::vec3 by = scale();
        return is_affine() ? glm::determinant(glm::dmat3(basis())) < 0.0
                           : ((by.x < 0.0F) != (by.y < 0.0F)) != (by.z < 0.0F);
    }
    /// Its basis as a camera or a light has it, which ignores a transform's scale.
    [[nodiscard]] glm::mat3 unscaled_basis() const {
        return is_affine() ? basis() : basis_of(rotation(), glm::vec3{1.0F});
    }

private:
    // The kernels read and write these as sixteen words.
    glm::dvec3 position_{0.0};
    /// The quaternion and the scale, or the three columns.
    std::array<float, 9> numbers_{0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 1.0F, 1.0F, 1.0F, 1.0F};
    std::uint32_t is_affine_ = 0;
};

static_assert(sizeof(Placement) == 64);

/// The placement a share of the way from one to the other. Turning does not shrink it.
[[nodiscard]] Placement blend_placements(const Placement& from, const Placement& to, float share);

/// An object's own space, in which its children are placed. It is kept in doubles, since a child
/// may lie thousands of kilometres from a parent that turns.
struct Space {
    glm::dmat4 to_world{1.0};
    /// The same axes in floats, for the kernels. The first's spare lane holds the stretch, and the
    /// second's is negative if the space mirrors.
    std::array<glm::vec4, 3> axes{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 0}}};

    /// No vector grows by more than this.
    [[nodiscard]] float stretch() const { return axes[0].w; }
    /// The space of something that is placed in this one.
    [[nodiscard]] Space inner(const Placement& local) const;
    [[nodiscard]] glm::dvec3 position() const { return to_world[3]; }
    [[nodiscard]] glm::dvec3 apply(const glm::dvec3& point) const {
        return to_world * glm::dvec4{point, 1.0};
    }
    [[nodiscard]] Affine affine() const { return Affine(to_world); }
};

[[nodiscard]] glm::dmat4 matrix_of(const Placement& placement);

} // namespace stillframe
