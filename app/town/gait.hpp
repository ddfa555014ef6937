#pragma once

#include <stillframe/resource/model.hpp>

#include <cstdint>

namespace stillframe::app {

/// A model that can walk. A cycle of its clip is two steps, the left foot's first.
struct Character {
    ModelRef model;
    Transform fit; ///< Makes it a person's size, standing at the origin and facing +Z.
    std::uint32_t clip = no_index;
    double cycle_seconds = 1;
    double stride = 1.2;   ///< How far the ground passes beneath it in one cycle, once fitted.
    glm::dvec3 drift{0.0}; ///< How far the clip itself carries it in one cycle, once fitted.
};

/// The skeleton of the town's own people. At rest no joint is turned.
namespace body {

inline constexpr std::uint16_t pelvis = 0;
inline constexpr std::uint16_t chest = 1;
inline constexpr std::uint16_t head = 2;

struct Side {
    float x; ///< +1 on its left, and -1 on its right.
    std::uint16_t thigh, shin, foot, arm, forearm;
};
inline constexpr Side left{1, 3, 4, 5, 6, 7};
inline constexpr Side right{-1, 8, 9, 10, 11, 12};

inline constexpr float ankle_height = 0.08F;
inline constexpr float knee_height = 0.5F;
inline constexpr float hip_height = 0.92F;
inline constexpr float waist_height = 1.06F;
inline constexpr float elbow_height = 1.13F;
inline constexpr float shoulder_height = 1.41F;
inline constexpr float neck_height = 1.5F;
inline constexpr float hip_offset = 0.09F;
inline constexpr float shoulder_offset = 0.215F;
inline constexpr float toe_reach = 0.16F;

inline constexpr float stride = 1.24F; ///< Of the walk, whose cycle takes one second.

} // namespace body

/// Those joints, a skin on all of them, and the walk. It has no parts yet.
[[nodiscard]] Result<ModelDesc> walking_skeleton();

} // namespace stillframe::app
