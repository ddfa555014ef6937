#pragma once

#include <stillframe/resource/model.hpp>

#include "resource/clips/clip_keys.hpp"
#include "resource/models/matrix_pair.hpp"

#include <vector>

namespace stillframe::detail {

/// An unskinned part or a light that a joint carries.
struct JointMount {
    std::uint32_t owner = 0; ///< Among the model's parts, or else its lights.
    bool is_light = false;
    std::uint32_t joint = 0;
    Matrix3x4 offset;
    /// An entry of the palettes that gives the joint's place, if there is one,
    std::uint32_t palette_entry = no_index;
    Matrix3x4 from_palette; ///< and what takes the place of `offset` beside that entry.
};

/// Where a joint is when only the palettes are known: that entry times `offset`. One that no skin
/// places rides at rest on the nearest ancestor that one does, and with no entry on the model.
struct PaletteJoint {
    std::uint32_t entry = no_index;
    Matrix3x4 offset;
};

/// Two joints, neither of which is the other's parent, that are placed together.
struct JointStep {
    std::array<Slot, 2> parents; ///< Among the joints' matrices.
    std::array<Slot, 2> locals;  ///< Among the local matrices.
};

/// A list of matrices that are each a joint's times a fixed one. It is padded to whole pairs.
struct JointProducts {
    std::vector<Slot> joints;
    std::vector<MatrixPair> factors;
    std::size_t count = 0;

    void add(Slot joint, const Matrix3x4& factor);
};

/// A clip, as one model plays it.
struct RigClip {
    const ClipKeys* keys = nullptr;
    /// A bit for each of its constant tracks that differs from the rest pose. Exporters key every
    /// property of every joint, so most do not.
    std::uint32_t held_tracks = 0;
};

/// A model's skeleton as the kernels want it. A local pose is an array of rows:
///
///     tx ty tz  qx qy qz qw  sx sy sz     for each block of joints
///     weights                             one for each block of them
struct Rig {
    static constexpr std::size_t translation_row = 0;
    static constexpr std::size_t rotation_row = 3;
    static constexpr std::size_t scale_row = 7;
    static constexpr std::size_t joint_rows = 10;
    /// What stands for the parent of a root. Step `i` makes the pair after it, `i + 1`.
    static constexpr Slot identity_slot = 0;

    explicit Rig(const ModelDesc& desc);

    /// Where a joint's property starts among its block's rows.
    [[nodiscard]] static constexpr std::size_t row_of(Property property) {
        return property == Property::Translation ? translation_row
               : property == Property::Rotation  ? rotation_row
                                                 : scale_row;
    }
    [[nodiscard]] std::size_t weight_row() const { return joint_blocks * joint_rows; }
    /// Where one number is in a local pose, counting floats.
    [[nodiscard]] std::size_t index_of(Property property, std::size_t target,
                                       std::size_t component = 0) const {
        if (property == Property::MorphWeights) {
            return weight_row() * block_lanes + target;
        }
        const std::size_t row = target / block_lanes * joint_rows + row_of(property) + component;
        return row * block_lanes + target % block_lanes;
    }
    [[nodiscard]] std::size_t local_pairs() const { return joint_blocks * block_lanes / 2; }
    [[nodiscard]] std::size_t joint_pairs() const { return steps.size() + 1; }

    std::size_t joint_blocks;
    std::vector<BlockRow> rest; ///< The local pose at rest. Spare lanes hold the identity.
    std::vector<RigClip> clips;
    std::vector<JointStep> steps;   ///< By depth, so that a step seldom waits for the one before.
    std::uint32_t palette_size = 0; ///< Of the model's palettes laid end to end.
    std::uint32_t mount_count = 0;
    JointProducts palette_products;
    JointProducts mount_products;

    std::uint64_t skeleton = 0; ///< A hash of the joints' names and parents.
    std::vector<std::uint32_t> parents;
    /// For each joint, the highest ancestor that any clip moves, or else the joint itself.
    std::vector<std::uint32_t> highest_moved;
    std::vector<PaletteJoint> palette_joints;
    std::vector<Slot> joint_slots;          ///< Where the steps leave each joint's matrix.
    std::vector<std::uint32_t> skin_starts; ///< In the palettes laid end to end.
    std::vector<JointMount> mounts;         ///< The parts in order, and then the lights.

    std::vector<std::uint32_t> driven_parts; ///< See `find_driven_parts`.
    bool drives_lights = false;
};

} // namespace stillframe::detail
