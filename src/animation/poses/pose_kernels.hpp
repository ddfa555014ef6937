#pragma once

// The vector code of animation. A register holds several joints of one character: eight while they
// are sampled, blended and made into matrices, and two while those are multiplied. So a character
// costs much the same alone as in a crowd, whatever the mix of clips and skeletons around it.

#include "animation/playback/key_cursor.hpp"
#include "resource/models/rig.hpp"

#include <span>

namespace stillframe {

/// Writes the lanes of a local pose that the tracks drive, and leaves the others. Rotations come
/// out with any length.
void sample_tracks(std::span<const detail::Track> tracks, const KeyCursor& moment,
                   detail::BlockRow* pose, const detail::Rig& rig);

/// The local pose that is a share of the way from one to another.
void blend_poses(const detail::Rig& rig, const detail::BlockRow* from, const detail::BlockRow* to,
                 float share, detail::BlockRow* out);

/// A clip's local pose, as a layer has it.
struct LayerPose {
    std::span<const detail::Track> tracks; ///< Only what these drive is read or changed.
    const detail::BlockRow* pose = nullptr;
    const detail::BlockRow* start = nullptr; ///< If there is one, the way from it is added.
    const detail::BlockRow* mask = nullptr;  ///< A row for each block of joints, or null for all.
    float weight = 1.0F;
};

void blend_layer(const detail::Rig& rig, const LayerPose& layer, detail::BlockRow* pose);

/// Makes `Rig::local_pairs` matrices, each from a joint's space to its parent's.
void make_locals(const detail::Rig& rig, const detail::BlockRow* pose, detail::MatrixPair* locals);

/// `compose_joints` is fastest on so many characters.
inline constexpr std::size_t composed_together = 2;

/// From local matrices to `Rig::joint_pairs` matrices in the model's space, for one or more
/// characters end to end. While a joint waits for its parent, the same joint of the next character
/// goes ahead.
void compose_joints(const detail::Rig& rig, std::size_t characters,
                    const detail::MatrixPair* locals, detail::MatrixPair* joints);

void multiply_joints(const detail::JointProducts& products, const detail::MatrixPair* joints,
                     Matrix3x4* out);

} // namespace stillframe
