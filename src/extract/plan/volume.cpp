#include "extract/plan/volume.hpp"

#include <algorithm>

namespace stillframe {

Volume Volume::seen_through(const Lens& lens, const Viewpoint& viewpoint, NearPlane near_plane) {
    const glm::dmat4 rows = glm::transpose(lens.matrix());
    Volume volume;
    const auto add = [&](const glm::dvec4& plane) {
        const double length = glm::length(glm::dvec3(plane));
        // An infinite far plane has no normal.
        if (length > 0.0) {
            const glm::dvec3 normal = glm::dvec3(plane) / length;
            volume.add_plane(viewpoint.facing * normal,
                             viewpoint.to_world(normal * (-plane.w / length)));
        }
    };
    add(rows[3] + rows[0]);
    add(rows[3] - rows[0]);
    add(rows[3] + rows[1]);
    add(rows[3] - rows[1]);
    add(rows[2]);
    if (near_plane == NearPlane::Kept) {
        add(rows[3] - rows[2]);
    }
    return volume;
}

Volume Volume::inside(const Box& box) {
    Volume volume;
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        volume.add_plane(glm::dmat3{1.0}[axis], box.min);
        volume.add_plane(glm::dmat3{-1.0}[axis], box.max);
    }
    return volume;
}

void Volume::add_plane(const glm::dvec3& normal, const glm::dvec3& through) {
    if (count_ < planes_.size()) {
        planes_[count_++] = {normal, -glm::dot(normal, through)};
    }
}

Planes Volume::about(const glm::dvec3& origin, PlaneSet some) const {
    Planes moved;
    moved.count = 0;
    for (const std::uint32_t index : EachLane(some)) {
        const glm::dvec4& plane = planes_[index];
        moved.equations[moved.count++] = {glm::dvec3(plane), glm::dot(plane, {origin, 1.0})};
    }
    return moved;
}

Planes Volume::within(const glm::dmat4& to_world) const {
    Planes local;
    local.count = 0;
    for (const glm::dvec4& plane : planes()) {
        const glm::dvec4 carried = plane * to_world;
        // A flattened space may lie parallel to the plane, which then cannot part its spheres.
        if (const double length = glm::length(glm::dvec3(carried)); std::isnormal(length)) {
            local.equations[local.count++] = carried / length;
        }
    }
    return local;
}

bool Volume::may_touch(const Sphere& sphere) const {
    return std::ranges::none_of(planes(), [&](const glm::dvec4& plane) {
        return glm::dot(plane, glm::dvec4{sphere.center, 1.0}) < -sphere.radius;
    });
}

} // namespace stillframe
