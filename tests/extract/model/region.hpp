#pragma once

#include <stillframe/base/bounds.hpp>
#include <stillframe/frame/view.hpp>

#include "extract/model/matrix.hpp"

#include <vector>

namespace stillframe::test {

inline glm::dvec3 eye_of(const View& view) {
    return view.origin + glm::dvec3(view.eye);
}

inline glm::dvec3 forward_of(const View& view) {
    return {-view.view[0][2], -view.view[1][2], -view.view[2][2]};
}

/// The points that a view must not lose. The default region holds every point.
class Region {
public:
    Region() = default;
    /// What the view's own matrices keep, in the default clip space.
    explicit Region(const View& view) : origin_(view.origin) {
        const glm::dmat4 rows = glm::transpose(glm::dmat4(view.projection) * glm::dmat4(view.view));
        for (const glm::dvec4 plane : {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                                       rows[3] - rows[1], rows[2], rows[3] - rows[2]}) {
            // An infinite far plane has no normal.
            if (const double length = glm::length(glm::dvec3(plane)); length > 0.0) {
                planes_.push_back(plane / length);
            }
        }
    }

    /// Keeps only what lies between these depths of the view that it was made from.
    void slice(const View& view, double from, double to) {
        const glm::dvec3 forward = forward_of(view);
        const double at_eye = glm::dot(forward, glm::dvec3(view.eye));
        planes_.emplace_back(forward, -at_eye - from);
        planes_.emplace_back(-forward, at_eye + to);
    }
    void clip_to(const Sphere& sphere) { within_ = sphere; }
    /// Adds every point whose shadow falls in the region, from a light that travels that way.
    void add_casters(const glm::dvec3& travel) { travel_ = travel; }

    /// How far a point lies outside the furthest plane. It is negative inside.
    [[nodiscard]] double distance_outside(const glm::dvec3& point) const {
        double most = -Box::infinity;
        for (const glm::dvec4& plane : planes_) {
            most = std::max(most, -height_over(plane, point));
        }
        return most;
    }

    [[nodiscard]] bool holds(const glm::dvec3& point, double margin) const {
        // The stretch of the ray from the point that is inside every plane so far.
        double enter = 0.0;
        double leave = Box::infinity;
        const glm::dvec4* const end = planes_.data() + planes_.size();
        for (const glm::dvec4* plane = planes_.data(); plane != end; ++plane) {
            const double height = height_over(*plane, point) - margin;
            const double climb = plane->x * travel_.x + plane->y * travel_.y + plane->z * travel_.z;
            if (climb > 0.0) {
                enter = std::max(enter, -height / climb);
            } else if (height < 0.0) {
                return false;
            } else if (climb < 0.0) {
                leave = std::min(leave, -height / climb);
            }
        }
        return enter <= leave && distance_between(point, within_.center) + margin < within_.radius;
    }

private:
    [[nodiscard]] double height_over(const glm::dvec4& plane, const glm::dvec3& point) const {
        return plane.x * (point.x - origin_.x) + plane.y * (point.y - origin_.y) +
               plane.z * (point.z - origin_.z) + plane.w;
    }

    glm::dvec3 origin_{0.0};
    std::vector<glm::dvec4> planes_;
    glm::dvec3 travel_{0.0};
    Sphere within_{{0, 0, 0}, Box::infinity};
};

} // namespace stillframe::test
