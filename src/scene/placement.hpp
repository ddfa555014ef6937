#pragma once

#include <stillframe/base/math.hpp>

#include "base/rotation.hpp"

#include <array>
#include <bit>
#include <cstring>

namespace stillframe {

/// A `Transform` or an `Affine`, as it was given, in one cache line. A matrix is made from it only
/// for an object that a frame selects.
class Placement {
public:
    Placement() = default;
    explicit Placement(const Transform& transform) { assign(transform); }
    explicit Placement(const Affine& affine) { assign(affine); }

    void assign(const Affine& affine) {
        position_ = affine.position;
        for (glm::length_t i = 0; i < 9; ++i) {
            numbers_[i] = affine.linear[i / 3][i % 3];
        }
        is_affine_ = true;
    }
    void assign(const Transform& transform) {
        position_ = transform.position;
        std::memcpy(&numbers_[0], &transform.rotation, sizeof transform.rotation);
        std::memcpy(&numbers_[4], &transform.scale, sizeof transform.scale);
        is_affine_ = false;
    }

    [[nodiscard]] bool is_affine() const { return is_affine_; }
    [[nodiscard]] const glm::dvec3& position() const { return position_; }

    // These four are for a placement that is not affine.
    [[nodiscard]] glm::quat rotation() const {
        return {numbers_[3], numbers_[0], numbers_[1], numbers_[2]};
    }
    [[nodiscard]] glm::vec3 scale() const { return {numbers_[4], numbers_[5], numbers_[6]}; }
    /// Whether an odd number of its scales are negative, which mirrors it.
    [[nodiscard]] bool has_odd_scale() const {
        const auto bits = [&](std::size_t i) { return std::bit_cast<std::uint32_t>(numbers_[i]); };
        return (bits(4) ^ bits(5) ^ bits(6)) >> 31 != 0;
    }
    [[nodiscard]] Transform transform() const { return {position_, rotation(), scale()}; }

    [[nodiscard]] glm::mat3 basis() const {
        const auto& n = numbers_;
        return is_affine_ ? glm::mat3{n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]}
                          : basis_of(rotation(), scale());
    }
    [[nodiscard]] Affine affine() const { return {basis(), position_}; }
    [[nodiscard]] float stretch() const {
        return is_affine_ ? max_stretch(basis()) : max_stretch(scale());
    }
    /// Where a camera or a light that is placed like this faces.
    [[nodiscard]] glm::dmat3 facing() const {
        return facing_of(is_affine_ ? basis() : basis_of(rotation(), glm::vec3{1.0F}));
    }

    /// The quaternion and the scale, or the three columns.
    [[nodiscard]] const float* numbers() const { return numbers_.data(); }

private:
    glm::dvec3 position_{0.0}; ///< First, for the kernels.
    std::array<float, 9> numbers_{0.0F, 0.0F, 0.0F, 1.0F, 1.0F, 1.0F, 1.0F};
    bool is_affine_ = false;
};

static_assert(sizeof(Placement) == 64);

/// The placement a share of the way from one to the other. Turning does not shrink it.
[[nodiscard]] Placement blend_placements(const Placement& from, const Placement& to, float share);

} // namespace stillframe
