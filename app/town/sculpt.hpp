#pragma once

#include "town/paint.hpp"

#include <stillframe/resource/mesh.hpp>

#include <array>
#include <initializer_list>
#include <numbers>
#include <optional>
#include <span>

namespace stillframe::app {

inline constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
inline constexpr float full_turn = 4 * quarter_turn;

/// Builds geometry out of simple solids, as one mesh for each finish. Like a pen, it keeps its
/// paint, its place and its joints until it is given others.
class Sculpt {
public:
    using Outline = std::initializer_list<glm::vec2>;

    Sculpt& paint(Rgb color, Finish finish = Finish::Plain, float brightness = 1);
    /// Later shapes are turned about +Y, and then moved to `position`.
    Sculpt& at(const glm::vec3& position, float yaw = 0);
    Sculpt& at(const glm::vec3& position, const glm::mat3& basis);
    /// Later vertices follow one joint above `height` and another below, and both close to it.
    Sculpt& bind(std::uint16_t above, std::uint16_t below, float height);
    Sculpt& bind(std::uint16_t joint) { return bind(joint, joint, 0); }

    /// Flat, convex and counter-clockwise.
    void polygon(std::span<const glm::vec3> corners);
    void polygon(std::initializer_list<glm::vec3> corners);
    /// A polygon that is seen from both sides.
    void sheet(std::initializer_list<glm::vec3> corners);
    /// A rectangle that faces +Z. Its brightness runs from `shade.x` below to `shade.y` above.
    void panel(glm::vec2 min, glm::vec2 max, float z, glm::vec2 shade = {1, 1});
    /// A rectangle in x and z that faces up.
    void floor(glm::vec2 min, glm::vec2 max, float y);
    /// A block that stands out from a wall at z = 0.
    void relief(glm::vec2 min, glm::vec2 max, float depth);
    void box(const glm::vec3& min, const glm::vec3& max);
    /// A convex, counter-clockwise outline in x and y, drawn out from z = -`half_depth` to +.
    void prism(Outline outline, float half_depth);

    /// Turns a rising profile of (radius, height) about +Y. With more than 5 sides it is smooth.
    void lathe(Outline profile, int sides);
    void rod(const glm::vec3& from, const glm::vec3& to, float radius, int sides = 4);
    /// A smooth ellipsoid.
    void ball(const glm::vec3& center, const glm::vec3& radii, int sides);
    /// A faceted lump of 8 × 4^`splits` triangles, darker underneath.
    void clump(const glm::vec3& center, const glm::vec3& radii, int splits);

    [[nodiscard]] const MeshDesc& mesh(Finish finish) const {
        return meshes_[static_cast<std::size_t>(finish)];
    }

private:
    struct Binding {
        std::uint16_t above;
        std::uint16_t below;
        float height;
    };

    MeshDesc& current() { return meshes_[static_cast<std::size_t>(finish_)]; }
    std::uint32_t vertex(const glm::vec3& position, const glm::vec3& normal, float shade = 1);
    void face(std::span<const glm::vec3> corners, float shade);
    void band(glm::vec2 low, glm::vec2 high, glm::vec2 low_normal, glm::vec2 high_normal,
              int sides);
    void facet(const std::array<glm::vec3, 3>& directions, int splits);

    std::array<MeshDesc, finish_count> meshes_;
    glm::vec3 color_{1};
    Finish finish_ = Finish::Plain;
    glm::vec3 origin_{0};
    glm::mat3 basis_{1};
    std::optional<Binding> binding_;
};

[[nodiscard]] glm::quat yaw_rotation(float angle);
[[nodiscard]] glm::mat3 scaling(const glm::vec3& factors);

} // namespace stillframe::app
