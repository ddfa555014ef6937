#pragma once

// Where things and cameras stand, in every kind of workload.

#include "random.hpp"

#include <stillframe/base/math.hpp>

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <numbers>

namespace stillframe::bench {

inline constexpr double full_turn = 2.0 * std::numbers::pi;

[[nodiscard]] inline Transform turned(const glm::dvec3& position, double yaw) {
    return {position, glm::quat(glm::angleAxis(yaw, glm::dvec3{0, 1, 0}))};
}

[[nodiscard]] inline double angle_of(std::uint32_t key, std::uint32_t frame = 0) {
    return full_turn * uniform(key, 3) + 0.05 * frame;
}

[[nodiscard]] inline glm::dvec3 in_cube(std::uint32_t key, double side) {
    return side * (glm::dvec3{uniform(key, 0), uniform(key, 1), uniform(key, 2)} - 0.5);
}

/// Goes round an upright circle, and spins as it goes.
[[nodiscard]] inline Transform circling(const glm::dvec3& center, double radius, double angle) {
    return turned(center + radius * glm::dvec3{std::sin(angle), std::cos(angle), 0}, angle);
}

/// The side of the smallest square grid that holds so many.
[[nodiscard]] inline std::uint32_t side_for(std::uint32_t count) {
    return static_cast<std::uint32_t>(std::ceil(std::sqrt(count)));
}

/// Where an object lies on a centred grid. One that is too full starts again at its first row, so
/// that a scaled scene stays in view.
[[nodiscard]] inline glm::dvec2 on_grid(std::uint32_t object, std::uint32_t side) {
    return glm::dvec2{object % side, object / side % side} - (side - 1) / 2.0;
}

/// In ranks of forty before the wall camera.
[[nodiscard]] inline glm::dvec3 in_crowd(std::uint32_t object) {
    const std::uint32_t row = object / 40 % 25;
    return {2 * (object % 40 - 19.5), 0, -60 - 2.0 * row};
}

[[nodiscard]] inline Transform wall_camera(std::uint32_t frame) {
    return turned({0.01 * frame, 2, 0}, glm::radians(0.05 * frame));
}

[[nodiscard]] inline Transform city_camera(std::uint32_t frame) {
    return turned({1, 2, 1}, glm::radians(0.5 * frame));
}

/// The blend that every workload with a fixed step shows.
inline constexpr float step_blend = 0.5F;

/// What a frame shows between two steps.
[[nodiscard]] inline Transform between_steps(const Transform& before, const Transform& after) {
    return {glm::mix(before.position, after.position, double{step_blend}),
            glm::slerp(before.rotation, after.rotation, step_blend),
            glm::mix(before.scale, after.scale, step_blend)};
}

} // namespace stillframe::bench
