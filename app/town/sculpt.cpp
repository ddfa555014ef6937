#include "town/sculpt.hpp"

#include "stage/color.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace stillframe::app {
namespace {

/// Texture coordinates in metres, with u level, so that courses of bricks and tiles lie flat.
glm::vec2 planar_uv(const glm::vec3& position, const glm::vec3& normal) {
    if (std::abs(normal.y) > 0.999F) {
        return {position.x, position.z};
    }
    const glm::vec3 along = glm::normalize(glm::cross({0, 1, 0}, normal));
    return {glm::dot(position, along), glm::dot(position, glm::cross(along, normal))};
}

glm::vec3 revolved(glm::vec2 point, float angle) {
    return {point.x * std::sin(angle), point.y, point.x * std::cos(angle)};
}

/// Runs a sculpt's shapes in a space within its own, and then returns to that.
class InnerSpace {
public:
    InnerSpace(glm::vec3& origin, glm::mat3& basis, const glm::vec3& offset, const glm::mat3& turn)
        : origin_(origin), basis_(basis), outer_origin_(origin), outer_basis_(basis) {
        origin += basis * offset;
        basis = basis * turn;
    }
    InnerSpace(const InnerSpace&) = delete;
    InnerSpace& operator=(const InnerSpace&) = delete;
    ~InnerSpace() {
        origin_ = outer_origin_;
        basis_ = outer_basis_;
    }

private:
    glm::vec3& origin_;
    glm::mat3& basis_;
    glm::vec3 outer_origin_;
    glm::mat3 outer_basis_;
};

} // namespace

glm::quat yaw_rotation(float angle) {
    return glm::angleAxis(angle, glm::vec3{0, 1, 0});
}

glm::mat3 scaling(const glm::vec3& factors) {
    return {factors.x, 0, 0, 0, factors.y, 0, 0, 0, factors.z};
}

Sculpt& Sculpt::paint(Rgb color, Finish finish, float brightness) {
    color_ = linear_color(color) * brightness;
    finish_ = finish;
    return *this;
}

Sculpt& Sculpt::at(const glm::vec3& position, float yaw) {
    return at(position, glm::mat3_cast(yaw_rotation(yaw)));
}

Sculpt& Sculpt::at(const glm::vec3& position, const glm::mat3& basis) {
    origin_ = position;
    basis_ = basis;
    return *this;
}

Sculpt& Sculpt::bind(std::uint16_t above, std::uint16_t below, float height) {
    binding_ = {above, below, height};
    return *this;
}

std::uint32_t Sculpt::vertex(const glm::vec3& position, const glm::vec3& normal, float shade) {
    MeshDesc& mesh = current();
    const glm::vec3 placed = origin_ + basis_ * position;
    const glm::vec3 facing = glm::normalize(normal * glm::inverse(basis_));
    mesh.positions.push_back(placed);
    mesh.normals.push_back(facing);
    mesh.colors.emplace_back(glm::min(color_ * shade, 1.0F), 1);
    if (finish_ >= Finish::Brick) {
        mesh.uv_sets.resize(1);
        mesh.uv_sets[0].push_back(planar_uv(placed, facing));
    }
    if (binding_) {
        constexpr float blend_reach = 0.06F;
        const float upper = glm::smoothstep(-blend_reach, blend_reach, placed.y - binding_->height);
        mesh.influences = 2;
        mesh.joints.insert(mesh.joints.end(), {binding_->above, binding_->below});
        mesh.weights.insert(mesh.weights.end(), {upper, 1 - upper});
    }
    return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

void Sculpt::face(std::span<const glm::vec3> corners, float shade) {
    glm::vec3 normal{0};
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    }
    if (normal == glm::vec3{0}) {
        return;
    }
    const std::uint32_t first = vertex(corners[0], normal, shade);
    vertex(corners[1], normal, shade);
    for (const glm::vec3& corner : corners.subspan(2)) {
        const std::uint32_t last = vertex(corner, normal, shade);
        current().indices.insert(current().indices.end(), {first, last - 1, last});
    }
}

void Sculpt::polygon(std::span<const glm::vec3> corners) {
    face(corners, 1);
}

void Sculpt::polygon(std::initializer_list<glm::vec3> corners) {
    face(corners, 1);
}

void Sculpt::sheet(std::initializer_list<glm::vec3> corners) {
    face(corners, 1);
    face(std::vector(std::rbegin(corners), std::rend(corners)), 1);
}

void Sculpt::panel(glm::vec2 min, glm::vec2 max, float z, glm::vec2 shade) {
    const glm::vec3 normal{0, 0, 1};
    const std::uint32_t first = vertex({min, z}, normal, shade.x);
    vertex({max.x, min.y, z}, normal, shade.x);
    vertex({max, z}, normal, shade.y);
    vertex({min.x, max.y, z}, normal, shade.y);
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) {
        current().indices.push_back(first + corner);
    }
}

void Sculpt::floor(glm::vec2 min, glm::vec2 max, float y) {
    polygon({{min.x, y, min.y}, {min.x, y, max.y}, {max.x, y, max.y}, {max.x, y, min.y}});
}

void Sculpt::relief(glm::vec2 min, glm::vec2 max, float depth) {
    // Trim casts no shadow, so darker sides stand in for it.
    constexpr std::array shades{0.6F, 0.78F, 1.0F, 0.78F};
    const std::array<glm::vec2, 4> rim{min, {max.x, min.y}, max, {min.x, max.y}};
    panel(min, max, depth);
    for (std::size_t side = 0; side < rim.size(); ++side) {
        const glm::vec2 from = rim[side];
        const glm::vec2 to = rim[(side + 1) % rim.size()];
        face(std::array<glm::vec3, 4>{{{from, 0}, {to, 0}, {to, depth}, {from, depth}}},
             shades[side]);
    }
}

void Sculpt::box(const glm::vec3& min, const glm::vec3& max) {
    const InnerSpace centred(origin_, basis_, {0, 0, (min.z + max.z) / 2}, glm::mat3{1});
    prism({{min.x, min.y}, {max.x, min.y}, {max.x, max.y}, {min.x, max.y}}, (max.z - min.z) / 2);
}

void Sculpt::prism(Outline outline, float half_depth) {
    std::vector<glm::vec3> front;
    std::vector<glm::vec3> back;
    glm::vec2 from = *std::rbegin(outline);
    for (const glm::vec2 to : outline) {
        polygon({{from, -half_depth}, {to, -half_depth}, {to, half_depth}, {from, half_depth}});
        front.emplace_back(to, half_depth);
        back.emplace(back.begin(), to, -half_depth);
        from = to;
    }
    polygon(front);
    polygon(back);
}

void Sculpt::band(glm::vec2 low, glm::vec2 high, glm::vec2 low_normal, glm::vec2 high_normal,
                  int sides) {
    const float step = full_turn / static_cast<float>(sides);
    const bool smooth = sides > 5;
    std::uint32_t left = 0;
    for (int side = 0; side < sides; ++side) {
        const float middle = step * static_cast<float>(side);
        const auto edge = [&](float angle) {
            const float facing = smooth ? angle : middle;
            vertex(revolved(low, angle), revolved(low_normal, facing));
            return vertex(revolved(high, angle), revolved(high_normal, facing)) - 1;
        };
        if (side == 0 || !smooth) {
            left = edge(middle - step / 2);
        }
        const std::uint32_t right = edge(middle + step / 2);
        std::vector<std::uint32_t>& indices = current().indices;
        if (low.x > 0) {
            indices.insert(indices.end(), {left, right, right + 1});
        }
        if (high.x > 0) {
            indices.insert(indices.end(), {left, right + 1, left + 1});
        }
        left = right;
    }
}

void Sculpt::lathe(Outline profile, int sides) {
    const std::span points(profile);
    const auto normal_of = [&](std::size_t segment) {
        const glm::vec2 along = points[segment + 1] - points[segment];
        return glm::normalize(glm::vec2{along.y, -along.x});
    };
    const std::size_t segments = points.size() - 1;
    for (std::size_t i = 0; i < segments; ++i) {
        const glm::vec2 own = normal_of(i);
        const auto eased = [&](std::size_t neighbour) {
            constexpr float crease_cosine = 0.6F;
            const glm::vec2 other = normal_of(std::min(neighbour, segments - 1));
            return sides > 5 && glm::dot(own, other) > crease_cosine ? own + other : own;
        };
        band(points[i], points[i + 1], eased(i == 0 ? 0 : i - 1), eased(i + 1), sides);
    }
}

void Sculpt::rod(const glm::vec3& from, const glm::vec3& to, float radius, int sides) {
    const glm::mat3 aim = glm::mat3_cast(look_at(from, to).rotation);
    const InnerSpace along(origin_, basis_, from, {aim[0], -aim[2], aim[1]});
    lathe({{radius, 0}, {radius, glm::distance(from, to)}}, sides);
}

void Sculpt::ball(const glm::vec3& center, const glm::vec3& radii, int sides) {
    const InnerSpace unit(origin_, basis_, center, scaling(radii));
    const int bands = (sides + 1) / 2;
    const auto ring = [&](int i) {
        const float angle = 2 * quarter_turn * static_cast<float>(i) / static_cast<float>(bands);
        return glm::vec2{i == bands ? 0 : std::sin(angle), -std::cos(angle)};
    };
    for (int i = 0; i < bands; ++i) {
        band(ring(i), ring(i + 1), ring(i), ring(i + 1), sides);
    }
}

void Sculpt::facet(const std::array<glm::vec3, 3>& directions, int splits) {
    const auto& [a, b, c] = directions;
    if (splits > 0) {
        const glm::vec3 ab = glm::normalize(a + b);
        const glm::vec3 bc = glm::normalize(b + c);
        const glm::vec3 ca = glm::normalize(c + a);
        for (const auto& quarter :
             {std::array{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}}) {
            facet(quarter, splits - 1);
        }
        return;
    }
    // A function of the direction alone, so that neighbouring facets agree on their corners.
    const auto bumped = [&](const glm::vec3& direction) {
        const glm::vec3 wave = glm::sin(direction * 7.0F + origin_ * 5.0F);
        return direction * (1 + 0.1F * (wave.x * wave.y + wave.z));
    };
    face(std::array{bumped(a), bumped(b), bumped(c)}, 0.85F + 0.1F * (a.y + b.y + c.y));
}

void Sculpt::clump(const glm::vec3& center, const glm::vec3& radii, int splits) {
    // A bare octahedron has a third of the sphere's volume, so it is drawn larger.
    const InnerSpace unit(origin_, basis_, center, scaling(radii * (splits == 0 ? 1.2F : 1.0F)));
    for (int quarter = 0; quarter < 4; ++quarter) {
        const float angle = quarter_turn * static_cast<float>(quarter) + center.x + center.y;
        const glm::vec3 left = revolved({1, 0}, angle);
        const glm::vec3 right = revolved({1, 0}, angle + quarter_turn);
        facet({left, right, {0, 1, 0}}, splits);
        facet({right, left, {0, -1, 0}}, splits);
    }
}

} // namespace stillframe::app
