#include "scene/queries/probes.hpp"

#include "base/rotation.hpp"

#include <tuple>

namespace stillframe {
namespace {

bool touches_sphere(const Triangle& triangle, double radius) {
    const glm::dvec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    bool is_over_face = true;
    for (std::size_t i = 0; i < 3; ++i) {
        const glm::dvec3 from = triangle[i];
        const glm::dvec3 edge = triangle[(i + 1) % 3] - from;
        const double share = -glm::dot(from, edge) / std::max(glm::dot(edge, edge), 1e-300);
        const glm::dvec3 nearest = from + edge * std::clamp(share, 0.0, 1.0);
        if (glm::dot(nearest, nearest) <= radius * radius) {
            return true;
        }
        is_over_face = is_over_face && glm::dot(glm::cross(from, edge), normal) > 0.0;
    }
    return is_over_face && std::abs(glm::dot(triangle[0], normal)) <= radius * glm::length(normal);
}

/// They touch unless an axis parts them: a face's normal, or one across an edge of each.
bool touches_box(const Triangle& triangle, const glm::dvec3& half) {
    const auto parts_them = [&](const glm::dvec3& axis) {
        const auto [least, most] =
            std::minmax({glm::dot(triangle[0], axis), glm::dot(triangle[1], axis),
                         glm::dot(triangle[2], axis)});
        return std::max(least, -most) > glm::dot(half, magnitudes(axis));
    };
    for (const glm::dvec3& side : {glm::dvec3{1, 0, 0}, glm::dvec3{0, 1, 0}, glm::dvec3{0, 0, 1}}) {
        if (parts_them(side) || parts_them(glm::cross(side, triangle[1] - triangle[0])) ||
            parts_them(glm::cross(side, triangle[2] - triangle[1])) ||
            parts_them(glm::cross(side, triangle[0] - triangle[2]))) {
            return false;
        }
    }
    return !parts_them(glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
}

} // namespace

RayProbe::RayProbe(const Ray& ray)
    : Probe({ray.origin, ray.direction, glm::dvec3{0.0}, 0.0}, ray.length) {}

void RayProbe::test(const Triangle& triangle) {
    // Each triangle is a hair too large, so that no ray slips between two.
    constexpr double hair = 0x1p-32;
    const glm::dvec3 first = triangle[1] - triangle[0];
    const glm::dvec3 second = triangle[2] - triangle[0];
    const glm::dvec3 normal = glm::cross(first, second);
    const double facing = glm::dot(normal, reach.direction);
    const glm::dvec3 across = glm::cross(triangle[0], reach.direction) / facing;
    const double u = glm::dot(second, across);
    const double v = -glm::dot(first, across);
    // A ray in the triangle's plane gives NaN or infinity, and so misses.
    if (u >= -hair && v >= -hair && u + v <= 1.0 + hair) {
        hit(glm::dot(normal, triangle[0]) / facing, facing < 0.0 ? normal : -normal);
    }
}

void RayProbe::hit(double distance, const glm::dvec3& normal) {
    const auto rank = [](const RayHit& one) {
        return std::tuple(one.distance, one.object.index, one.part, one.triangle);
    };
    subject.distance = distance;
    if (distance >= 0.0 && distance <= length && (!nearest || rank(subject) < rank(*nearest))) {
        subject.position = reach.origin + reach.direction * distance;
        subject.normal = glm::normalize(normal);
        nearest = subject;
        length = distance;
    }
}

OverlapProbe::OverlapProbe(const Sphere& sphere)
    : Probe({sphere.center, glm::dvec3{0.0}, glm::dvec3{sphere.radius}, sphere.radius}, 0.0),
      radius_(sphere.radius) {}

OverlapProbe::OverlapProbe(const Box& box)
    : Probe({box.center(), glm::dvec3{0.0}, box.size() / 2.0, glm::length(box.size()) / 2.0}, 0.0),
      half_box_(box.size() / 2.0) {}

void OverlapProbe::test(const Triangle& triangle) {
    if (radius_ ? touches_sphere(triangle, *radius_) : touches_box(triangle, half_box_)) {
        found.push_back(subject.object);
    }
}

} // namespace stillframe
