#include "scene/queries/reach.hpp"

#include "base/rotation.hpp"

#include <glm/matrix.hpp>

namespace stillframe {

Reach::Reach(const glm::dvec3& from, const glm::dvec3& along, const glm::dvec3& half_size,
             double solid_radius)
    : origin(from), direction(along), half(half_size), radius(solid_radius),
      pace_(glm::clamp(1.0 / along, -1e200, 1e200)) {
    const glm::dvec3 size = magnitudes(origin) + half;
    const double room = (size.x + size.y + size.z) * rounding + 1e-30;
    half += room;
    radius += room;
}

Reach Reach::within(const glm::dmat4& to_world) const {
    constexpr double flattest = 1e5;
    const glm::dmat3 linear(to_world);
    const glm::dmat3 back = glm::inverse(linear);
    if (!(max_stretch(back) * max_stretch(linear) < flattest)) {
        return {glm::dvec3{0.0}, glm::dvec3{1.0}, glm::dvec3{Box::infinity}, Box::infinity};
    }
    const glm::dmat3 spread{magnitudes(back[0]), magnitudes(back[1]), magnitudes(back[2])};
    const glm::dvec3 growth = glm::sqrt(back[0] * back[0] + back[1] * back[1] + back[2] * back[2]);
    return {back * (origin - glm::dvec3(to_world[3])), back * direction,
            glm::min(spread * half, growth * radius), radius * max_stretch(back)};
}

} // namespace stillframe
