#include "extract/answers/proxies.hpp"

#include "base/finite.hpp"

namespace stillframe {

ProxyMaker::ProxyMaker(const PlannedCamera& camera)
    : camera_(camera),
      near_plane_(Volume::seen_through(camera.lens, camera.viewpoint).planes().back()) {
    if (camera.lens.is_oblique()) {
        window_ = Box::unbounded();
        return;
    }
    for (const glm::dvec3& corner : camera.lens.corners_at(camera.lens.near_depth())) {
        window_.add(camera.viewpoint.to_world(corner));
    }
}

std::optional<Box> ProxyMaker::around(const Box& box) const {
    const double size = glm::length(box.size());
    if (!is_finite(size)) {
        return std::nullopt;
    }
    // Lines and points reach a pixel past their vertices, and a wall must not hide itself.
    const glm::dvec3 offset = box.center() - camera_.viewpoint.position;
    const double distance = camera_.lens.is_perspective() ? glm::length(offset) + size : 1.0;
    const double margin = std::max(1.5 * distance * camera_.lens.metres_per_pixel(), size * 1e-3);
    const Box proxy{box.min - margin, box.max + margin};

    const double clearance = glm::dot(near_plane_, glm::dvec4{proxy.center(), 1.0}) -
                             glm::dot(proxy.size() * 0.5, magnitudes(glm::dvec3(near_plane_)));
    const Box overlap{glm::max(proxy.min - margin, window_.min),
                      glm::min(proxy.max + margin, window_.max)};
    if (clearance <= margin && !overlap.empty()) {
        return std::nullopt;
    }
    return proxy;
}

} // namespace stillframe
