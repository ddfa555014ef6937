#include "viewer/camera_rig.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stillframe::app {
namespace {

constexpr double steepest_pitch = std::numbers::pi / 2 - 0.01;
constexpr double zoom_per_notch = 0.85;
constexpr double zoom_range = 1000;
constexpr double distances_per_second = 0.5;

} // namespace

CameraRig::CameraRig(const Transform& view, double distance)
    : eye_(view.position), distance_(distance), first_distance_(distance) {
    face(glm::normalize(view.rotation) * glm::vec3{0, 0, -1});
}

void CameraRig::steer(Steering steering, const Gesture& gesture, float vertical_fov) {
    const double nearer = std::pow(zoom_per_notch, gesture.zoom);
    if (steering == Steering::Orbit) {
        const glm::dvec3 centre = pivot();
        turn(gesture.turn * std::numbers::pi);
        distance_ = std::clamp(distance_ * nearer, first_distance_ / zoom_range,
                               first_distance_ * zoom_range);
        stand_off_from(centre);
    } else {
        turn(gesture.turn * (2.0 * vertical_fov));
        eye_ -= axes()[2] * (distance_ * (1 - zoom_per_notch) * gesture.zoom);
    }

    // What lies as far off as the pivot stays under the pointer.
    const glm::dmat3 to_world = axes();
    const double picture_height = 2 * distance_ * std::tan(vertical_fov / 2.0);
    eye_ += to_world * glm::dvec3{-gesture.pan.x, gesture.pan.y, 0} * picture_height;

    const glm::dvec3 way = gesture.travel * (distance_ * distances_per_second);
    eye_ += to_world * glm::dvec3{way.x, 0, -way.z} + glm::dvec3{0, way.y, 0};
}

void CameraRig::focus(const glm::dvec3& point) {
    if (point != eye_) {
        distance_ = glm::distance(point, eye_);
        face(point - eye_);
    }
}

void CameraRig::swing(double angle) {
    const glm::dvec3 centre = pivot();
    turn({angle, 0});
    stand_off_from(centre);
}

Transform CameraRig::view() const {
    return {eye_, glm::quat(glm::quat_cast(axes()))};
}

glm::dmat3 CameraRig::axes() const {
    return glm::mat3_cast(glm::angleAxis(yaw_, glm::dvec3{0, 1, 0}) *
                          glm::angleAxis(pitch_, glm::dvec3{1, 0, 0}));
}

void CameraRig::face(const glm::dvec3& direction) {
    yaw_ = std::atan2(-direction.x, -direction.z);
    pitch_ = std::atan2(direction.y, std::hypot(direction.x, direction.z));
}

void CameraRig::turn(const glm::dvec2& angles) {
    yaw_ -= angles.x;
    pitch_ = std::clamp(pitch_ - angles.y, -steepest_pitch, steepest_pitch);
}

} // namespace stillframe::app
