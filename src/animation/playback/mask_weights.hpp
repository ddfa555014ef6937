#pragma once

#include "resource/clips/clip_keys.hpp"

#include <string>
#include <vector>

namespace stillframe::detail {

/// What a `JointMask` holds.
struct MaskWeights {
    std::uint64_t skeleton = 0; ///< See `Rig::skeleton`.
    std::size_t joint_count = 0;
    std::vector<BlockRow> rows; ///< One for each block of joints.
    std::string name;
    std::string model_name;
};

} // namespace stillframe::detail
