#pragma once

// The moments between two sets of a host's matrices. A matrix turns from one to the other, and only
// what the turn leaves over is blended in a straight line, so nothing shrinks on the way.

#include <stillframe/base/math.hpp>

#include <span>

namespace stillframe {

/// Each joint swings about its parent, so bones keep their lengths. A root moves in a line.
void blend_joints(std::span<const std::uint32_t> parents, const Matrix3x4* from,
                  const Matrix3x4* to, float share, Matrix3x4* out);

/// A palette's matrix does not say where its joint is, so it moves along a screw, which is exact
/// for a turn about any fixed point.
[[nodiscard]] Matrix3x4 blend_skinning(const Matrix3x4& from, const Matrix3x4& to, float share);

// A blend takes a point off the straight line between its two places. These bound how far.

struct JointStray {
    double angle = 0.0;  ///< At least the joint's turn.
    double origin = 0.0; ///< How far its origin strays.
    double growth = 0.0; ///< How much more a point strays, for each unit from that origin.
};
void joint_strays(std::span<const std::uint32_t> parents, const Matrix3x4* from,
                  const Matrix3x4* to, JointStray* out);

/// For a point within `extent` of the origin before skinning. If it `morphs`, it is blended too.
[[nodiscard]] double skinning_stray(const Matrix3x4& from, const Matrix3x4& to, double extent,
                                    bool morphs);

/// At least the angle that a blend of the two turns through.
[[nodiscard]] double turn_bound(const Matrix3x4& from, const Matrix3x4& to);

} // namespace stillframe
