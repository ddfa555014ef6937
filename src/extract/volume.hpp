#pragma once

#include <stillframe/base/bounds.hpp>

#include "extract/lens.hpp"

#include <array>
#include <span>

namespace stillframe {

/// A convex region of the world: what lies on the inner side of each of some planes. With none, it
/// holds everything.
class Volume {
public:
    static constexpr std::size_t max_planes = 12;
    /// Some of a volume's planes, with one bit for each.
    using PlaneSet = std::uint32_t;

    enum class NearPlane : std::uint8_t { Kept, Dropped };

    /// A near plane that is kept comes last.
    [[nodiscard]] static Volume seen_through(const Lens& lens, const Viewpoint& viewpoint,
                                             NearPlane near_plane = NearPlane::Kept);

    /// Keeps the side that the unit vector `normal` points to. A plane too many is left out, which
    /// only makes the volume larger.
    void add_plane(const glm::dvec3& normal, const glm::dvec3& through);

    [[nodiscard]] std::span<const glm::dvec4> planes() const { return {planes_.data(), count_}; }
    /// The planes in floats, for the kernels. The spare ones are zero, and exclude nothing.
    struct Rounded {
        std::array<float, 16> x{}, y{}, z{}, w{};
    };
    [[nodiscard]] const Rounded& rounded() const { return rounded_; }
    [[nodiscard]] PlaneSet all_planes() const { return (1U << count_) - 1; }

    /// It may be true for a sphere just outside a corner, and is never false for one that touches.
    [[nodiscard]] bool may_touch(const Sphere& sphere) const;

private:
    std::array<glm::dvec4, max_planes> planes_{};
    Rounded rounded_;
    std::uint32_t count_ = 0;
};

/// The scene keeps centres in floats, and the kernel tests them in floats. This share of a centre's
/// size covers the roundings of both, so a test that allows for it loses nothing.
inline constexpr float rounding_allowance = 0x1p-21F;

} // namespace stillframe
