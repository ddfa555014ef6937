#pragma once

#include "viewer/frozen_view.hpp"
#include "viewer/subject.hpp"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace stillframe::app {

/// What the user last clicked on.
struct Picked {
    Pick pick;
    std::string name;
};

/// One frame of a subject, and the footsteps since the frame before.
struct Take {
    Snapshot frame;
    std::vector<Footstep> footsteps;
    double prepare_milliseconds = 0;
};

/// Turns the user's choices into frames of one subject: its clock, its camera, the freeze and the
/// picks. It knows no window. It belongs to the thread that produces frames.
class Director {
public:
    /// The preparer is borrowed.
    Director(SubjectRef subject, Preparer& preparer);

    /// Moves on by `seconds`, and seals a picture of that size. A pass paints only over a camera,
    /// so a side panel that has any width gets a second one, which sees nothing.
    [[nodiscard]] Result<Take> shoot(const Gesture& gesture, double seconds, Extent size,
                                     std::uint32_t panel_width = 0);
    /// The whole scene as the last take left it, at its finest, for a warm-up.
    [[nodiscard]] Result<Snapshot> shoot_everything();

    /// Asks what the next frame draws under that pixel. Only the latest request is answered.
    void pick(glm::uvec2 pixel) { pixel_ = pixel; }
    /// True once for each answer, which is then `picked`.
    [[nodiscard]] bool take_answer();
    [[nodiscard]] const std::optional<Picked>& picked() const { return picked_; }
    [[nodiscard]] std::span<OutlineView> outlines() { return subject_->outlines; }

    [[nodiscard]] const Subject& subject() const { return *subject_; }
    [[nodiscard]] const std::optional<FrozenView>& frozen() const { return frozen_; }

    Direction direction;

private:
    [[nodiscard]] Result<> follow_freeze();
    [[nodiscard]] double advance_clock(double seconds);
    [[nodiscard]] Result<> place_camera(const Gesture& gesture, Extent size);
    [[nodiscard]] Result<> place_backdrop(Extent size);
    void jump_camera(Extent size);
    [[nodiscard]] Result<> ask_pick(Extent size);

    SubjectRef subject_;
    Preparer& preparer_;
    CameraId camera_;
    CameraId backdrop_; ///< Behind the side panel.
    CameraRig rig_;
    bool touring_ = false;
    bool jumped_ = false; ///< Whether its next move is a cut.
    std::optional<Snapshot> latest_;
    std::optional<FrozenView> frozen_;
    std::pair<CameraRig, CameraMode> before_freeze_;

    std::optional<glm::uvec2> pixel_;
    PickId asked_;
    std::optional<Picked> picked_;
};

} // namespace stillframe::app
