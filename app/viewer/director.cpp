#include "viewer/director.hpp"

#include "common/fail.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace stillframe::app {
namespace {

/// Behind, above and to one side of a camera, where the whole outline of its view is seen.
CameraRig onlooker_of(const CameraRig& rig) {
    const Transform view = rig.view();
    const glm::dvec3 offset(view.rotation * glm::vec3{1.3F, 1.7F, 2.2F});
    const glm::dvec3 eye = rig.pivot() + offset * rig.distance();
    return {look_at(eye, rig.pivot()), glm::distance(eye, rig.pivot())};
}

} // namespace

Director::Director(SubjectRef subject, Preparer& preparer)
    : direction(subject->opening), subject_(std::move(subject)), preparer_(preparer) {
    direction.home = direction.camera != CameraMode::Tour;
}

Result<Take> Director::shoot(const Gesture& gesture, double seconds, Extent size,
                             std::uint32_t panel_width) {
    STILLFRAME_TRY(follow_freeze());
    const double elapsed = advance_clock(seconds);
    auto footsteps = subject_->advance(direction, elapsed);
    STILLFRAME_TRY(footsteps);
    STILLFRAME_TRY(place_camera(gesture, size));
    STILLFRAME_TRY(place_backdrop({panel_width, size.height}));
    STILLFRAME_TRY(ask_pick(size));

    FrameRequest request{.time = direction.time};
    if (frozen_) {
        request.debug_lines = frozen_->outline();
    }
    const auto start = std::chrono::steady_clock::now();
    return preparer_.prepare(subject_->scene, request).map([&](const Snapshot& frame) {
        latest_ = frame;
        const std::chrono::duration<double, std::milli> took =
            std::chrono::steady_clock::now() - start;
        return Take{frame, *std::move(footsteps), took.count()};
    });
}

Result<Snapshot> Director::shoot_everything() {
    return Preparer({.detail = DetailPolicy::Off}).prepare(subject_->scene, {.whole_scene = true});
}

Result<> Director::follow_freeze() {
    if (direction.frozen && !frozen_ && latest_) {
        auto frozen = FrozenView::freeze(subject_->scene, *latest_, 1.5 * rig_.distance());
        STILLFRAME_TRY(frozen);
        frozen_ = *std::move(frozen);
        before_freeze_ = {std::exchange(rig_, onlooker_of(rig_)),
                          std::exchange(direction.camera, CameraMode::Orbit)};
        jumped_ = true;
    } else if (!direction.frozen && frozen_) {
        STILLFRAME_TRY(std::exchange(frozen_, std::nullopt)->thaw(subject_->scene));
        std::tie(rig_, direction.camera) = before_freeze_;
        jumped_ = true;
    }
    direction.rebuilding = direction.rebuilding && !frozen_;
    return {};
}

/// Gives the seconds that passed in the scene. A stall does not make it leap.
double Director::advance_clock(double seconds) {
    constexpr double longest_step = 0.25;
    const double elapsed = direction.playing && !frozen_ ? std::min(seconds, longest_step) : 0;
    direction.time += elapsed;
    if (elapsed > 0 && direction.clip != no_index) {
        const double duration = subject_->clips[direction.clip]->duration();
        direction.time = duration > 0 ? std::fmod(direction.time, duration) : 0;
    }
    return elapsed;
}

Result<> Director::place_camera(const Gesture& gesture, Extent size) {
    Scene& scene = subject_->scene;
    jump_camera(size);
    if (direction.camera == CameraMode::Tour && gesture != Gesture{}) {
        direction.camera = CameraMode::Fly;
    }
    const bool was_touring = std::exchange(touring_, direction.camera == CameraMode::Tour);
    if (touring_) {
        rig_ = subject_->tour(direction.time);
        jumped_ = jumped_ || !was_touring;
    } else {
        const Camera before = subject_->lens(rig_.view(), size);
        rig_.steer(direction.camera == CameraMode::Orbit ? Steering::Orbit : Steering::Fly, gesture,
                   std::get<Perspective>(before.projection).vertical_fov);
    }

    Camera lens = subject_->lens(rig_.view(), size);
    if (frozen_) {
        lens.layers = direction.shows_culled ? FrozenView::culled_layer : FrozenView::kept_layer;
    }
    if (!camera_) {
        STILLFRAME_TRY(scene.add_camera(lens).map([&](CameraId added) { camera_ = added; }));
    }
    STILLFRAME_TRY(scene.set_camera(camera_, lens));
    return std::exchange(jumped_, false) ? scene.teleport(camera_, rig_.view())
                                         : scene.set_transform(camera_, rig_.view());
}

Result<> Director::place_backdrop(Extent size) {
    const Camera blank{.size = {std::max(size.width, 1U), size.height},
                       .layers = 0,
                       .cascades = {.count = 0},
                       .style = {.shading = Shading::BaseColor, .background = Background::Color},
                       .enabled = size.width > 0};
    if (backdrop_) {
        return subject_->scene.set_camera(backdrop_, blank);
    }
    return subject_->scene.add_camera(blank).map([&](CameraId added) { backdrop_ = added; });
}

void Director::jump_camera(Extent size) {
    const auto jump_to = [&](const CameraRig& rig, CameraMode mode) {
        rig_ = rig;
        direction.camera = mode;
        jumped_ = true;
    };
    if (std::exchange(direction.cut, false)) {
        jump_to(subject_->cut_from(rig_), subject_->is_town ? CameraMode::Fly : direction.camera);
    }
    if (std::exchange(direction.home, false)) {
        jump_to(subject_->home(size), CameraMode::Orbit);
    }
    if (std::exchange(direction.focus, false) && picked_ &&
        picked_->pick.outcome != PickOutcome::Miss) {
        rig_.focus(picked_->pick.position);
        jump_to(rig_, CameraMode::Orbit);
    }
}

Result<> Director::ask_pick(Extent size) {
    if (pixel_ && (pixel_->x >= size.width || pixel_->y >= size.height)) {
        pixel_.reset();
    }
    if (!pixel_) {
        return {};
    }
    return preparer_.request_pick(subject_->scene, camera_, *std::exchange(pixel_, std::nullopt))
        .map([&](PickId id) { asked_ = id; });
}

bool Director::take_answer() {
    for (const Pick& pick : preparer_.take_picks(subject_->scene)) {
        if (pick.id == asked_ && pick.outcome != PickOutcome::Cancelled) {
            picked_ = {pick, pick.outcome == PickOutcome::Miss ? "" : subject_->name_of(pick)};
            return true;
        }
    }
    return false;
}

} // namespace stillframe::app
