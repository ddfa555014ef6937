#include "extract/volume.hpp"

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

void Volume::add_plane(const glm::dvec3& normal, const glm::dvec3& through) {
    if (count_ < max_planes) {
        planes_[count_] = {normal, -glm::dot(normal, through)};
        const glm::vec4 plane = planes_[count_];
        rounded_.x[count_] = plane.x;
        rounded_.y[count_] = plane.y;
        rounded_.z[count_] = plane.z;
        rounded_.w[count_] = plane.w;
        ++count_;
    }
}

bool Volume::may_touch(const Sphere& sphere) const {
    return std::ranges::none_of(planes(), [&](const glm::dvec4& plane) {
        return glm::dot(plane, glm::dvec4{sphere.center, 1.0}) < -sphere.radius;
    });
}

} // namespace stillframe
