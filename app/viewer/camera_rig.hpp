#pragma once

#include <stillframe/base/math.hpp>

#include <cstdint>

namespace stillframe::app {

enum class Steering : std::uint8_t {
    Orbit, ///< Turns about the pivot.
    Fly,   ///< Turns about the eye.
};

/// What the user asked of the camera in one frame.
struct Gesture {
    // Drags, in heights of the picture, with +Y down.
    glm::dvec2 turn{0.0};
    glm::dvec2 pan{0.0};
    double zoom = 0.0;      ///< Notches of the wheel. Positive goes closer.
    glm::dvec3 travel{0.0}; ///< Seconds spent going right, straight up, and ahead.

    friend bool operator==(const Gesture&, const Gesture&) = default;
};

/// An upright camera with a pivot straight ahead of it. Every motion is scaled by the distance to
/// that pivot, so a ring and a town feel the same.
class CameraRig {
public:
    CameraRig() = default;
    /// Any roll in `view` is lost. `distance` is to the pivot, and must be positive.
    CameraRig(const Transform& view, double distance);

    void steer(Steering steering, const Gesture& gesture, float vertical_fov);
    /// Turns to face `point`, which becomes the pivot.
    void focus(const glm::dvec3& point);
    /// Goes round the pivot by that many radians.
    void swing(double angle);

    [[nodiscard]] Transform view() const;
    [[nodiscard]] glm::dvec3 pivot() const { return eye_ + axes()[2] * -distance_; }
    [[nodiscard]] double distance() const { return distance_; }

private:
    /// Right, up and back.
    [[nodiscard]] glm::dmat3 axes() const;
    void face(const glm::dvec3& direction);
    void turn(const glm::dvec2& angles);
    void stand_off_from(const glm::dvec3& point) { eye_ = point + axes()[2] * distance_; }

    glm::dvec3 eye_{0.0};
    double yaw_ = 0.0;
    double pitch_ = 0.0;
    double distance_ = 1.0;
    double first_distance_ = 1.0;
};

} // namespace stillframe::app
