#include "viewer/camera_rig.hpp"

#include <glm/gtc/quaternion.hpp>
#include <gtest/gtest.h>

#include <cmath>

namespace stillframe::app {
namespace {

constexpr float rig_fov = 1.0F;

/// Ten metres from a pivot that is 10,000 km out, and facing -Z.
class Rig : public testing::Test {
protected:
    [[nodiscard]] glm::dvec3 seen(const glm::dvec3& point) const {
        return glm::inverse(glm::dquat(rig.view().rotation)) * (point - rig.view().position);
    }

    const glm::dvec3 centre{1e7, 2, 0};
    const glm::dvec3 eye = centre + glm::dvec3{0, 0, 10};
    CameraRig rig{look_at(eye, centre), 10};
};

TEST_F(Rig, OrbitingKeepsThePivotStraightAheadAndTurnsTheSubjectWithThePointer) {
    rig.steer(Steering::Orbit, {.turn = {0.5, 0}}, rig_fov);
    EXPECT_LT(glm::distance(rig.view().position, centre + glm::dvec3{-10, 0, 0}), 1e-5);
    rig.steer(Steering::Orbit, {.turn = {0.1, 0.2}}, rig_fov);
    EXPECT_GT(rig.view().position.y, centre.y + 1);
    EXPECT_LT(glm::distance(seen(centre), {0, 0, -10}), 1e-5);
}

TEST_F(Rig, NoDragTurnsItUpsideDown) {
    for (const double drag : {5.0, -9.0}) {
        rig.steer(Steering::Orbit, {.turn = {0.3, drag}}, rig_fov);
        EXPECT_GT((rig.view().rotation * glm::vec3{0, 1, 0}).y, 0);
        EXPECT_NEAR((rig.view().rotation * glm::vec3{1, 0, 0}).y, 0, 1e-6);
    }
}

TEST_F(Rig, ZoomingNeverReachesThePivotAndCanBeUndone) {
    rig.steer(Steering::Orbit, {.zoom = 3}, rig_fov);
    EXPECT_LT(rig.distance(), 7);
    rig.steer(Steering::Orbit, {.zoom = -3}, rig_fov);
    EXPECT_LT(glm::distance(rig.view().position, eye), 1e-6);
    rig.steer(Steering::Orbit, {.zoom = 1e6}, rig_fov);
    EXPECT_LT(seen(centre).z, -1e-3);
}

TEST_F(Rig, PanningKeepsThePivotUnderThePointer) {
    rig.steer(Steering::Orbit, {.pan = {0.25, 0.5}}, rig_fov);
    const double picture_height = 20 * std::tan(rig_fov / 2.0);
    EXPECT_NEAR(seen(centre).x / picture_height, 0.25, 1e-6);
    EXPECT_NEAR(seen(centre).y / picture_height, -0.5, 1e-6);
}

TEST_F(Rig, FlyingTurnsOnTheSpotAndTravelsTheWayThatItFaces) {
    rig.steer(Steering::Fly, {.turn = {0.2, 0.1}}, rig_fov);
    EXPECT_EQ(rig.view().position, eye);
    EXPECT_LT(seen(centre).x, -1);
    rig.steer(Steering::Fly, {.travel = {0, 0, 1}}, rig_fov);
    EXPECT_LT(glm::distance(seen(eye), {0, 0, 5}), 1e-5);
}

TEST_F(Rig, FocusingMakesAPointThePivotWithoutMovingTheEye) {
    const glm::dvec3 point = centre + glm::dvec3{3, 1, 4};
    rig.focus(point);
    EXPECT_EQ(rig.view().position, eye);
    EXPECT_LT(glm::distance(rig.pivot(), point), 1e-6);
}

} // namespace
} // namespace stillframe::app
