#pragma once

#include <stillframe/base/bounds.hpp>

#include "base/lanes.hpp"
#include "base/rotation.hpp"
#include "extract/plan/lens.hpp"

#include <array>
#include <optional>
#include <span>

namespace stillframe {

/// Some of a volume's planes in floats, in the space of the spheres that they are to cull.
struct Planes {
    static constexpr std::size_t capacity = 12;

    std::uint32_t count;
    std::array<glm::vec4, capacity> equations;
};

/// A convex region of the world: what lies on the inner side of each of some planes. With none, it
/// holds everything.
class Volume {
public:
    /// Some of a volume's planes, with one bit for each.
    using PlaneSet = std::uint32_t;

    enum class NearPlane : std::uint8_t { Kept, Dropped };

    /// A near plane that is kept comes last.
    [[nodiscard]] static Volume seen_through(const Lens& lens, const Viewpoint& viewpoint,
                                             NearPlane near_plane = NearPlane::Kept);

    [[nodiscard]] static Volume inside(const Box& box);

    /// Keeps the side that the unit vector `normal` points to. A plane too many is left out, which
    /// only makes the volume larger.
    void add_plane(const glm::dvec3& normal, const glm::dvec3& through);

    [[nodiscard]] std::span<const glm::dvec4> planes() const { return {planes_.data(), count_}; }
    [[nodiscard]] PlaneSet all_planes() const { return (1U << count_) - 1; }
    /// For spheres that are relative to `origin`.
    [[nodiscard]] Planes about(const glm::dvec3& origin, PlaneSet some) const;
    /// For spheres in the space that this matrix takes to the world.
    [[nodiscard]] Planes within(const glm::dmat4& to_world) const;

    /// It may be true for a sphere just outside a corner, and is never false for one that touches.
    [[nodiscard]] bool may_touch(const Sphere& sphere) const;
    /// Which of these planes a box is not wholly inside; or nothing, if it is wholly outside one.
    [[nodiscard]] std::optional<PlaneSet> cutting(const Box& box, PlaneSet some) const {
        const glm::dvec3 center = box.center();
        const glm::dvec3 half = box.size() * 0.5;
        PlaneSet cutting = 0;
        bool is_outside = false;
        for (const std::uint32_t index : EachLane(some)) {
            const glm::dvec3 normal = planes_[index];
            const double depth = glm::dot(normal, center) + planes_[index].w;
            const double extent = glm::dot(magnitudes(normal), half);
            is_outside |= depth < -extent;
            cutting |= PlaneSet{!(depth > extent)} << index;
        }
        return is_outside ? std::nullopt : std::optional(cutting);
    }

private:
    std::array<glm::dvec4, Planes::capacity> planes_{};
    std::uint32_t count_ = 0;
};

/// Spheres are kept in floats, and tested in floats. This share of a centre's size covers the
/// roundings of both, so a test that allows for it loses nothing.
inline constexpr float rounding_allowance = 0x1p-21F;

} // namespace stillframe
