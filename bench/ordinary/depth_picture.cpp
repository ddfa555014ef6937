#include "ordinary/depth_picture.hpp"

#include <algorithm>

namespace stillframe::bench {
namespace {

constexpr int picture_width = 320;
constexpr int picture_height = 180;

/// Twice the signed area, in the plane of the picture.
double area_of(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Each corner is a position in pixels, and a nearness.
template <class Visit>
void fill(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c, const Visit& visit) {
    const double area = area_of(a, b, c);
    if (area == 0) {
        return;
    }
    const glm::dvec2 size{picture_width, picture_height};
    const auto next_center = [&](const glm::dvec2& point) {
        return glm::ivec2(glm::clamp(glm::ceil(point - 0.5), glm::dvec2(0), size));
    };
    const glm::ivec2 first = next_center(glm::min(a, glm::min(b, c)));
    const glm::ivec2 end = next_center(glm::max(a, glm::max(b, c)));
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            const glm::dvec2 pixel{x + 0.5, y + 0.5};
            const glm::dvec3 weights =
                glm::dvec3{area_of(pixel, b, c), area_of(a, pixel, c), area_of(a, b, pixel)} / area;
            if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0) {
                visit(y * picture_width + x,
                      static_cast<float>(glm::dot(weights, glm::dvec3{a.z, b.z, c.z})));
            }
        }
    }
}

} // namespace

template <class Visit>
void DepthPicture::rasterise(const Triangle& triangle, const Visit& visit) const {
    // What is left beyond the near plane has up to four corners.
    std::array<glm::dvec3, 4> corners{};
    std::size_t count = 0;
    const auto add = [&](const glm::dvec3& point) {
        const glm::dvec2 across = glm::dvec2(point) / (sight_.spread() * -point.z);
        corners[count++] = {(across + 1.0) * glm::dvec2{picture_width, picture_height} / 2.0,
                            -1 / point.z};
    };
    const double limit = -sight_.near_plane();
    for (std::size_t i = 0; i < 3; ++i) {
        const glm::dvec3& from = triangle[i];
        const glm::dvec3& to = triangle[(i + 1) % 3];
        if (from.z < limit) {
            add(from);
        }
        if ((from.z < limit) != (to.z < limit)) {
            add(glm::mix(from, to, (limit - from.z) / (to.z - from.z)));
        }
    }
    for (std::size_t last = 2; last < count; ++last) {
        fill(corners[0], corners[last - 1], corners[last], visit);
    }
}

DepthPicture::DepthPicture(const Sight& sight, std::span<const Piece> pieces)
    : sight_(sight), nearness_(std::size_t{picture_width} * picture_height) {
    constexpr double least_pixels = 16;
    std::vector<glm::dvec3> vertices;
    for (const Piece& piece : pieces) {
        const Sphere bounds = piece.sphere();
        if (!piece.palette.empty() || sight.pixels(bounds) < least_pixels ||
            sight.clearance(bounds.center) < -bounds.radius) {
            continue;
        }
        const MeshDesc& mesh = piece.mesh->desc();
        const Affine to_camera = sight.to_camera() * piece.to_world;
        vertices.clear();
        for (const glm::vec3& position : mesh.positions) {
            vertices.push_back(to_camera.apply(position));
        }
        for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
            rasterise({vertices[mesh.indices[i]], vertices[mesh.indices[i + 1]],
                       vertices[mesh.indices[i + 2]]},
                      [&](int pixel, float nearness) {
                          nearness_[pixel] = std::max(nearness_[pixel], nearness);
                      });
        }
    }
}

bool DepthPicture::hides(const Box& box) const {
    bool shows = false;
    for (int axis = 0; axis < 3; ++axis) {
        for (const glm::dvec3& side : {box.min, box.max}) {
            const auto corner = [&](const glm::dvec3& along, const glm::dvec3& across) {
                glm::dvec3 point = side;
                point[(axis + 1) % 3] = along[(axis + 1) % 3];
                point[(axis + 2) % 3] = across[(axis + 2) % 3];
                return sight_.to_camera().apply(point);
            };
            for (const glm::dvec3& apex : {corner(box.min, box.max), corner(box.max, box.min)}) {
                rasterise({corner(box.min, box.min), apex, corner(box.max, box.max)},
                          [&](int pixel, float nearness) { shows |= nearness > nearness_[pixel]; });
                if (shows) {
                    return false;
                }
            }
        }
    }
    return true;
}

} // namespace stillframe::bench
