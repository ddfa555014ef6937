#include "animation/matrix_blend.hpp"

#include <stillframe/base/ids.hpp>

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <numbers>
#include <optional>

namespace stillframe {
namespace {

// Doubles hold the products of any finite floats.

glm::dvec3 column_of(const Matrix3x4& m, glm::length_t column) {
    return {m.rows[0][column], m.rows[1][column], m.rows[2][column]};
}

glm::dmat3 linear_of(const Matrix3x4& m) {
    return {column_of(m, 0), column_of(m, 1), column_of(m, 2)};
}

glm::dvec3 origin_of(const Matrix3x4& m) {
    return column_of(m, 3);
}

Matrix3x4 matrix_of(const glm::dmat3& m, const glm::dvec3& origin) {
    return {{glm::vec4{m[0].x, m[1].x, m[2].x, origin.x},
             glm::vec4{m[0].y, m[1].y, m[2].y, origin.y},
             glm::vec4{m[0].z, m[1].z, m[2].z, origin.z}}};
}

/// Frobenius's norm: no vector grows by more.
double norm_of(const glm::dmat3& m) {
    return std::sqrt(glm::dot(m[0], m[0]) + glm::dot(m[1], m[1]) + glm::dot(m[2], m[2]));
}

/// The rotation that follows one axis of the matrix and the next, if they span a plane.
std::optional<glm::dmat3> frame_of(const Matrix3x4& m, glm::length_t axis) {
    const glm::dvec3 first = column_of(m, axis);
    const glm::dvec3 second = column_of(m, (axis + 1) % 3);
    const glm::dvec3 normal = glm::cross(first, second);
    if (glm::dot(normal, normal) <= 1e-10 * glm::dot(first, first) * glm::dot(second, second)) {
        return std::nullopt;
    }
    const glm::dvec3 x = glm::normalize(first);
    const glm::dvec3 z = glm::normalize(normal);
    return glm::dmat3{x, glm::cross(z, x), z};
}

/// The two matrices' rotations. One that is scaled to a line or a point has none, and so no turn.
std::pair<glm::dmat3, glm::dmat3> frames_of(const Matrix3x4& from, const Matrix3x4& to) {
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        const auto first = frame_of(from, axis);
        const auto second = frame_of(to, axis);
        if (first && second) {
            return {*first, *second};
        }
    }
    return {glm::dmat3{1.0}, glm::dmat3{1.0}};
}

/// The shortest turn from one matrix to another, stopped a share of the way.
class Turn {
public:
    Turn(const Matrix3x4& from, const Matrix3x4& to, double share) : share_(share) {
        const auto [first, second] = frames_of(from, to);
        glm::dquat whole = glm::quat_cast(second * glm::transpose(first));
        whole = whole.w < 0.0 ? -whole : whole;
        const glm::dvec3 along{whole.x, whole.y, whole.z};
        if (const double sine = glm::length(along); sine > 1e-9) {
            axis_ = along / sine;
            const double part = share * std::atan2(sine, whole.w);
            done_ = {std::cos(part), axis_ * std::sin(part)};
            undone_ = done_ * glm::conjugate(whole);
            chord_share_ = std::sin(part) / sine;
        }
    }

    /// Each end is turned to this moment before the two are mixed.
    template <class T>
    [[nodiscard]] T carry(const T& from, const T& to) const {
        return glm::mat3_cast(done_) * from * (1.0 - share_) +
               glm::mat3_cast(undone_) * to * share_;
    }

    /// The part of a displacement that a screw about the turn's axis has made by now.
    [[nodiscard]] glm::dvec3 screw(const glm::dvec3& displacement) const {
        const glm::dvec3 along = axis_ * glm::dot(axis_, displacement);
        const glm::dvec3 across = displacement - along;
        // A quaternion holds half of its angle, which is the angle between the two chords.
        const glm::dvec3 sine{undone_.x, undone_.y, undone_.z};
        return along * share_ + (across * undone_.w + glm::cross(sine, across)) * chord_share_;
    }

private:
    double share_;
    double chord_share_ = share_;
    glm::dvec3 axis_{0.0};
    glm::dquat done_{1.0, 0.0, 0.0, 0.0};   ///< From the start to this moment.
    glm::dquat undone_{1.0, 0.0, 0.0, 0.0}; ///< From the end back to it.
};

} // namespace

void blend_joints(std::span<const std::uint32_t> parents, const Matrix3x4* from,
                  const Matrix3x4* to, float share, Matrix3x4* out) {
    std::optional<Turn> turn;
    std::size_t turned = no_index;
    const auto turn_of = [&](std::size_t joint) -> const Turn& {
        if (!turn || turned != joint) {
            turned = joint;
            return turn.emplace(from[joint], to[joint], share);
        }
        return *turn;
    };
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
        const glm::dvec3 start = origin_of(from[joint]);
        const glm::dvec3 end = origin_of(to[joint]);
        glm::dvec3 origin = glm::mix(start, end, double{share});
        if (const std::uint32_t parent = parents[joint]; parent != no_index) {
            origin = origin_of(out[parent]) + turn_of(parent).carry(start - origin_of(from[parent]),
                                                                    end - origin_of(to[parent]));
        }
        out[joint] =
            matrix_of(turn_of(joint).carry(linear_of(from[joint]), linear_of(to[joint])), origin);
    }
}

Matrix3x4 blend_skinning(const Matrix3x4& from, const Matrix3x4& to, float share) {
    const Turn turn(from, to, share);
    return matrix_of(turn.carry(linear_of(from), linear_of(to)),
                     origin_of(from) + turn.screw(origin_of(to) - origin_of(from)));
}

double turn_bound(const Matrix3x4& from, const Matrix3x4& to) {
    // The norm is √2 times the turn's chord, and an arc is at most π/2 times its chord.
    const auto [first, second] = frames_of(from, to);
    return norm_of(second - first) * (std::numbers::pi / 2 / std::numbers::sqrt2);
}

// `Turn::carry` moves each end by its length times the angle that it is turned through. With their
// weights, that comes to at most a quarter of the whole angle for each.
void joint_strays(std::span<const std::uint32_t> parents, const Matrix3x4* from,
                  const Matrix3x4* to, JointStray* out) {
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
        JointStray stray{.angle = turn_bound(from[joint], to[joint])};
        stray.growth =
            stray.angle / 4 * (norm_of(linear_of(from[joint])) + norm_of(linear_of(to[joint])));
        if (const std::uint32_t parent = parents[joint]; parent != no_index) {
            const double bones = glm::distance(origin_of(from[joint]), origin_of(from[parent])) +
                                 glm::distance(origin_of(to[joint]), origin_of(to[parent]));
            stray.origin = out[parent].origin + out[parent].angle / 4 * bones;
        }
        out[joint] = stray;
    }
}

// A path strays from its chord by at most an eighth of its acceleration. Here that is the angle
// times the speed along the screw, and twice the angle times the speed of what the turn leaves
// over.
double skinning_stray(const Matrix3x4& from, const Matrix3x4& to, double extent, bool morphs) {
    const double angle = turn_bound(from, to);
    const double change = norm_of(linear_of(to) - linear_of(from)) * extent;
    const double left_over = change + angle * norm_of(linear_of(from)) * extent;
    const double chord = glm::distance(origin_of(from), origin_of(to)) + change + left_over;
    return angle / 8 * (std::numbers::pi / 2 * chord + 2 * left_over) + (morphs ? change / 2 : 0.0);
}

} // namespace stillframe
