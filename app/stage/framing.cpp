#include "stage/studio.hpp"

#include "base/fail.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace stillframe::app {
namespace {

/// The corners of a box, in the axes of a view and relative to its position.
std::array<glm::dvec3, 8> corners_seen(const Box& box, const Transform& view) {
    const glm::dmat3 axes(glm::mat3_cast(view.rotation));
    std::array<glm::dvec3, 8> corners{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::bvec3 high{(i & 1) != 0, (i & 2) != 0, (i & 4) != 0};
        corners[i] = (glm::mix(box.min, box.max, high) - view.position) * axes;
    }
    return corners;
}

} // namespace

Animation playing(const Model& model, std::uint32_t clip, double time) {
    const auto& clips = model.desc().clips;
    const bool first_pass =
        clip < clips.size() && time >= 0 && static_cast<float>(time) <= clips[clip]->duration();
    return {{clip, time, first_pass ? Ending::Clamp : Ending::Loop}};
}

Result<Box> motion_bounds(const Model& model, std::uint32_t clip) {
    const auto& clips = model.desc().clips;
    const double duration = clip < clips.size() ? clips[clip]->duration() : 0;
    const int steps = duration > 0 ? static_cast<int>(std::clamp(duration * 15, 24.0, 120.0)) : 0;
    Box all;
    for (int step = 0; step <= steps; ++step) {
        const auto box =
            posed_bounds(model, playing(model, clip, duration * step / std::max(steps, 1)));
        STILLFRAME_TRY(box);
        all.add(*box);
    }
    if (all.empty() || all.size() == glm::dvec3{0}) {
        return Sphere{all.empty() ? glm::dvec3{0} : all.min, 1}.box();
    }
    return all;
}

Transform frame_subject(const Box& subject, float vertical_fov, Extent size) {
    constexpr double fill = 0.94;
    // What lies flat is seen from higher up, and what stands flat from nearer its front.
    const glm::dvec3 extent = subject.size();
    const double flatness = 1 - std::min(3 * extent.y / std::max(extent.x, extent.z), 1.0);
    const double elevation = 0.28 + 0.45 * flatness;
    const double azimuth = extent.z < 0.2 * extent.x ? 0.3 : 0.62;
    const glm::dvec3 back{std::sin(azimuth), std::tan(elevation), std::cos(azimuth)};
    Transform view{subject.center(), look_at(back, {0, 0, 0}).rotation};

    // Slide each side of the frustum in until it touches the box. Opposite sides then meet in a
    // line, and the eye goes on the farther of the two lines.
    const double aspect = static_cast<double>(size.width) / size.height;
    const glm::dvec2 slope = fill * std::tan(vertical_fov / 2.0) * glm::dvec2{aspect, 1};
    glm::dvec2 high{-Box::infinity};
    glm::dvec2 low{Box::infinity};
    for (const glm::dvec3& corner : corners_seen(subject, view)) {
        high = glm::max(high, glm::dvec2(corner) + slope * corner.z);
        low = glm::min(low, glm::dvec2(corner) - slope * corner.z);
    }
    const glm::dvec2 distance = (high - low) / (2.0 * slope);
    view.position += glm::dquat(view.rotation) *
                     glm::dvec3{(high + low) / 2.0, std::max(distance.x, distance.y)};
    return view;
}

Camera studio_camera(const Box& subject, const Transform& view, float vertical_fov, Extent size) {
    Box seen;
    for (const glm::dvec3& corner : corners_seen(subject, view)) {
        seen.add(corner);
    }
    // Reversed depth stays exact with a tiny near plane, which an eye among the geometry needs.
    const double across = glm::length(subject.size());
    const double nearest = std::max(-seen.max.z * 0.8, across * 1e-5);
    const double farthest = std::max(-seen.min.z * 1.2, nearest + across * 0.01);
    return {.projection = Perspective{vertical_fov, static_cast<float>(nearest)},
            .size = size,
            .cascades = {.count = farthest < 8 * nearest ? 1U : 4U,
                         .distance = static_cast<float>(farthest)}};
}

} // namespace stillframe::app
