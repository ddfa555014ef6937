#pragma once

#include <stillframe/resource/model.hpp>

#include "resource/track.hpp"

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

/// A model's skeleton as the kernels want it. A local pose is one array of floats:
///
///     tx ty tz  qx qy qz qw  sx sy sz     ten rows, `stride` apart, with a column for each joint
///     weights                             one row, as long as it needs to be
struct Rig {
    static constexpr std::size_t translation_row = 0;
    static constexpr std::size_t rotation_row = 3;
    static constexpr std::size_t scale_row = 7;
    static constexpr std::size_t weight_row = 10;

    explicit Rig(const ModelDesc& desc);

    /// Where the first row of a property starts in a local pose.
    [[nodiscard]] std::size_t start_of(Property property) const {
        constexpr std::array rows{translation_row, rotation_row, scale_row, weight_row};
        return rows[static_cast<std::size_t>(property)] * stride;
    }

    std::size_t stride;
    std::vector<std::uint32_t> parents;
    std::vector<float> rest; ///< The local pose at rest. Spare columns hold the identity.
    std::vector<std::uint32_t> skin_starts; ///< In the model's palettes laid end to end,
    std::uint32_t palette_size = 0;         ///< which have this many entries.
    std::vector<JointMount> mounts;         ///< The parts in order, and then the lights.
    std::uint32_t mount_count = 0;
};

} // namespace stillframe::detail
