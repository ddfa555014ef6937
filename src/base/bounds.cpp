#include <stillframe/base/bounds.hpp>

#include "base/finite.hpp"
#include "base/rotation.hpp"

namespace stillframe {

Box Box::transformed(const Affine& placement) const {
    if (empty()) {
        return {};
    }
    if (!is_finite(size())) {
        return unbounded();
    }
    const glm::dmat3 m{placement.linear};
    const glm::dvec3 half =
        glm::dmat3{magnitudes(m[0]), magnitudes(m[1]), magnitudes(m[2])} * size() * 0.5;
    const glm::dvec3 middle = placement.apply(center());
    return {middle - half, middle + half};
}

Sphere Sphere::around(const Box& box) {
    if (box.empty()) {
        return {};
    }
    if (!is_finite(box.size())) {
        return {.radius = Box::infinity};
    }
    return {box.center(), glm::length(box.size()) * 0.5};
}

Box Sphere::box() const {
    return empty() ? Box{} : Box{center - radius, center + radius};
}

void Sphere::add(const Sphere& other) {
    if (other.empty()) {
        return;
    }
    const double apart = glm::distance(center, other.center);
    if (empty() || apart + radius <= other.radius) {
        *this = other;
    } else if (!(apart + other.radius <= radius)) {
        const double grown = (apart + radius + other.radius) * 0.5;
        center += (other.center - center) * ((grown - radius) / apart);
        radius = grown;
    }
}

Sphere Sphere::transformed(const Affine& placement) const {
    if (empty() || radius == Box::infinity) {
        return *this;
    }
    return {placement.apply(center), radius * max_stretch(placement.linear)};
}

} // namespace stillframe
