#pragma once

#include <stillframe/base/bounds.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace stillframe {

/// All that a query may touch: a solid, swept from `origin` to `origin + direction * length`. A ray
/// sweeps a point, and a sphere or a box goes nowhere.
struct Reach {
    Reach(const glm::dvec3& from, const glm::dvec3& along, const glm::dvec3& half_size,
          double solid_radius);

    glm::dvec3 origin;
    glm::dvec3 direction;
    glm::dvec3 half; ///< The solid lies this near to its centre along each axis,
    double radius;   ///< and this near in any direction.

    /// The same in the space of something that is so placed, where lengths along it stay the same.
    /// If that space is too flat to be carried into, the reach holds all of it.
    [[nodiscard]] Reach within(const glm::dmat4& to_world) const;

    /// How far along the sweep it may first touch the box, if it does so within `length`.
    [[nodiscard]] std::optional<double> entry(const glm::dvec3& min, const glm::dvec3& max,
                                              double length) const {
        if (length == 0.0) {
            const glm::dvec3 apart = glm::max(glm::max(min - origin, origin - max), 0.0);
            if (glm::dot(apart, apart) > radius * radius) {
                return std::nullopt;
            }
        }
        double enters = 0.0;
        double leaves = length;
        for (glm::length_t axis = 0; axis < 3; ++axis) {
            const double low = (min[axis] - origin[axis] - half[axis]) * pace_[axis];
            const double high = (max[axis] - origin[axis] + half[axis]) * pace_[axis];
            enters = std::max(enters, std::min(low, high));
            leaves = std::min(leaves, std::max(low, high));
        }
        enters *= 1.0 - rounding;
        return enters <= leaves ? std::optional(enters) : std::nullopt;
    }

private:
    static constexpr double rounding = 0x1p-30;

    glm::dvec3 pace_; ///< One over the direction, and always finite.
};

/// Walks a binary tree of boxes, nearer child first. `length` may fall as it goes.
/// `entry(node)` is the `Reach::entry` of a node's box. `visit(node)` returns a node's children, or
/// tests a leaf and returns nothing.
template <std::size_t MaxDepth, class Entry, class Visit>
void walk_nearest_first(std::uint32_t root, const double& length, const Entry& entry,
                        const Visit& visit) {
    struct Pending {
        std::uint32_t node;
        double distance;
    };
    std::array<Pending, MaxDepth + 2> stack;
    Pending* top = stack.data();
    const auto push = [&](std::uint32_t node) {
        if (const std::optional<double> distance = entry(node)) {
            *top++ = {node, *distance};
        }
    };
    for (push(root); top != stack.data();) {
        const Pending next = *--top;
        if (next.distance > length) {
            continue;
        }
        if (const std::optional<std::array<std::uint32_t, 2>> children = visit(next.node)) {
            Pending* first = top;
            push((*children)[0]);
            push((*children)[1]);
            if (top - first == 2 && first[0].distance < first[1].distance) {
                std::swap(first[0], first[1]);
            }
        }
    }
}

} // namespace stillframe
