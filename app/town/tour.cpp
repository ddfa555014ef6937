#include "town/town.hpp"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace stillframe::app {
namespace {

/// Goes down the middle of the road round a block, and looks toward where it will soon be.
Transform stroll(const glm::dvec3& block, double distance) {
    constexpr double eye_height = 1.7;
    constexpr double look_ahead = 14;
    const Circuit road{block, to_road_middle - 0.5, 7};
    return look_at(road.at(distance).position + glm::dvec3{0, eye_height, 0},
                   road.at(distance + look_ahead).position + glm::dvec3{0, eye_height + 1.7, 0});
}

double flying_radius(const Plan& plan) {
    return 40 + 0.36 * plan.width();
}

} // namespace

Camera Town::camera(Path path) const {
    const bool aerial = path == Path::Aerial;
    return {.projection = Perspective{.vertical_fov = glm::radians(aerial ? 42.0F : 56.0F),
                                      .near_plane = aerial ? 2.0F : 0.2F},
            .cascades = {.count = 2,
                         .distance = aerial ? static_cast<float>(2 * flying_radius(plan_)) : 90},
            .style = {.post = {.saturation = 1.05F, .vignette = 0.15F}}};
}

Shot Town::shot(Path path, double time, double cuts_per_second) const {
    constexpr double walking_speed = 1.5;
    Shot shot;
    switch (path) {
    case Path::Street:
        shot.transform = stroll(plan_.block_center(plan_.market()), 34 + walking_speed * time);
        break;
    case Path::Aerial: {
        const double radius = flying_radius(plan_);
        const double angle = 3.9 + 0.05 * time;
        shot.transform =
            look_at(radius * glm::dvec3{std::sin(angle), 0.3, std::cos(angle)}, {0, 14, 0});
        break;
    }
    case Path::Cuts: {
        // A frame's time is rarely exact, and must not fall just short of its cut.
        shot.take = static_cast<std::int64_t>(std::floor(time * cuts_per_second + 1e-6));
        Random random = random_.fork(static_cast<std::uint64_t>(shot.take));
        const glm::dvec3 block = plan_.block_center(random.pick(plan_.blocks()));
        shot.transform = stroll(block, random.between(0, 250) + walking_speed * time);
        break;
    }
    }
    shot.transform.position += origin_;
    return shot;
}

} // namespace stillframe::app
