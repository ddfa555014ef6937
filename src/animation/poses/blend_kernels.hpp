#pragma once

// The moments between two sets of a host's matrices. A matrix turns from one to the other, and only
// what the turn leaves over is blended in a straight line, so nothing shrinks on the way.

#include <stillframe/base/math.hpp>

#include <span>

namespace stillframe {

/// The shortest turn from each matrix to its successor, as a unit quaternion with `w` not negative.
void find_turns(std::span<const Matrix3x4> from, const Matrix3x4* to, glm::quat* turns);

/// Matrices in two steps, with what `find_turns` gave for them.
struct MatrixSteps {
    const Matrix3x4* from;
    const Matrix3x4* to;
    const glm::quat* turns;
};

/// Each joint swings about its parent, so bones keep their lengths. A root moves in a line.
void blend_joints(const MatrixSteps& steps, std::span<const std::uint32_t> parents, float share,
                  Matrix3x4* out);

/// A palette's matrix does not say where its joint is, so it moves along a screw, which is exact
/// for a turn about any fixed point.
void blend_palette(const MatrixSteps& steps, float share, std::span<Matrix3x4> out);

} // namespace stillframe
