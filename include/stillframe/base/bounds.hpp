#pragma once

#include <stillframe/base/math.hpp>

#include <glm/common.hpp>

#include <limits>

namespace stillframe {

/// An axis-aligned box. The default one is empty, and grows to hold what is added.
struct Box {
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    glm::dvec3 min{infinity};
    glm::dvec3 max{-infinity};

    /// An infinite box, for something whose extent is not known. It is never culled.
    [[nodiscard]] static Box unbounded() { return {glm::dvec3{-infinity}, glm::dvec3{infinity}}; }

    /// Whether it contains no point at all.
    [[nodiscard]] bool empty() const { return min.x > max.x || min.y > max.y || min.z > max.z; }
    /// The point half way between the corners. It means nothing for an empty box.
    [[nodiscard]] glm::dvec3 center() const { return (min + max) * 0.5; }
    /// The length along each axis. It means nothing for an empty box.
    [[nodiscard]] glm::dvec3 size() const { return max - min; }
    /// Whether the point is inside it or on its surface.
    [[nodiscard]] bool contains(const glm::dvec3& point) const {
        return glm::clamp(point, min, max) == point && !empty();
    }

    /// Grows to contain the point.
    void add(const glm::dvec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    /// Grows to contain the other box, which may be empty.
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    /// The smallest box that holds this one after `placement`.
    [[nodiscard]] Box transformed(const Affine& placement) const;

    friend bool operator==(const Box&, const Box&) = default;
};

/// The default sphere is empty. An infinite radius holds everything.
struct Sphere {
    glm::dvec3 center{0.0};
    double radius = -1.0;

    /// The smallest sphere that contains the box. An empty box gives an empty sphere.
    [[nodiscard]] static Sphere around(const Box& box);

    /// Whether it contains no point at all. A radius of zero is not empty.
    [[nodiscard]] bool empty() const { return radius < 0.0; }
    /// The smallest box that contains it.
    [[nodiscard]] Box box() const;

    /// Grows to the smallest sphere that holds both.
    void add(const Sphere& other);

    /// A sphere that holds this one after `placement`.
    [[nodiscard]] Sphere transformed(const Affine& placement) const;

    friend bool operator==(const Sphere&, const Sphere&) = default;
};

} // namespace stillframe
