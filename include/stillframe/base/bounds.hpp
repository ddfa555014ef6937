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

    /// For something whose extent is not known. It is never culled.
    [[nodiscard]] static Box unbounded() { return {glm::dvec3{-infinity}, glm::dvec3{infinity}}; }

    [[nodiscard]] bool empty() const { return min.x > max.x || min.y > max.y || min.z > max.z; }
    [[nodiscard]] glm::dvec3 center() const { return (min + max) * 0.5; }
    [[nodiscard]] glm::dvec3 size() const { return max - min; }
    [[nodiscard]] bool contains(const glm::dvec3& point) const {
        return glm::clamp(point, min, max) == point && !empty();
    }

    void add(const glm::dvec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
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

    [[nodiscard]] static Sphere around(const Box& box);

    [[nodiscard]] bool empty() const { return radius < 0.0; }
    [[nodiscard]] Box box() const;

    /// Grows to the smallest sphere that holds both.
    void add(const Sphere& other);

    /// A sphere that holds this one after `placement`.
    [[nodiscard]] Sphere transformed(const Affine& placement) const;

    friend bool operator==(const Sphere&, const Sphere&) = default;
};

} // namespace stillframe
