#include "scene/queries/reach.hpp"

#include "base/rotation.hpp"

#include <glm/matrix.hpp>

namespace stillframe {
namespace {

double frobenius_norm(const glm::dmat3& m) {
    return std::sqrt(glm::dot(m[0], m[0]) + glm::dot(m[1], m[1]) + glm::dot(m[2], m[2]));
}

} // namespace

// NOLINTNEXTLINE(bugprone-easily-swappable-parameters): they are the members, in order.
Reach::Reach(const glm::dvec3& from, const glm::dvec3& along, const glm::dvec3& half_size,
             double solid_radius)
    : origin(from), direction(along), half(half_size), radius(solid_radius),
      pace_(glm::clamp(1.0 / along, -1e200, 1e200)) {
    const glm::dvec3 size = magnitudes(origin) + half;
    half += (size.x + size.y + size.z) * rounding + 1e-30;
}

Reach Reach::within(const glm::dmat4& to_world) const {
    constexpr double flattest = 1e5;
    const glm::dmat3 linear(to_world);
    const glm::dmat3 back = glm::inverse(linear);
    const double stretch = frobenius_norm(back);
    if (!(stretch * frobenius_norm(linear) < flattest)) {
        return {glm::dvec3{0.0}, glm::dvec3{1.0}, glm::dvec3{Box::infinity}, Box::infinity};
    }
    const glm::dmat3 spread{magnitudes(back[0]), magnitudes(back[1]), magnitudes(back[2])};
    return {back * (origin - glm::dvec3(to_world[3])), back * direction, spread * half,
            radius * stretch};
}

} // namespace stillframe
