#pragma once

// The vector code of animation. A register holds neighbouring joints of one character, so a crowd
// costs the same whatever its mix of clips and skeletons, and a lone character gains as much.

#include "resource/rig.hpp"

#include <span>

namespace stillframe {

/// A `Matrix3x4` on a cache line of its own, so that the widest register can hold it whole.
struct alignas(64) JointMatrix {
    Matrix3x4 matrix;
    glm::vec4 spare{0.0F};
};

/// A moment between two keys of a track.
struct KeySpan {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    float share = 0.0F;
};

/// Writes the track's columns to `out`, whose rows are `stride` apart. It reads up to a vector past
/// the last column, and writes back what it read. Rotations come out with any length.
void sample_track(const detail::Track& track, KeySpan keys, float* out, std::size_t stride);

/// Moves the local pose `pose` a share of the way to `other`.
void blend_poses(const detail::Rig& rig, float* pose, const float* other, float share);

/// From a local pose to each joint's matrix in the model. `rows` is scratch for `3 * rig.stride`.
void compose_joints(const detail::Rig& rig, const float* pose, glm::vec4* rows,
                    JointMatrix* joints);

void write_palette(const Skin& skin, const JointMatrix* joints, Matrix3x4* palette);

} // namespace stillframe
