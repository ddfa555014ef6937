#pragma once

#include <stillframe/animation/animation.hpp>

#include <array>

namespace stillframe {

/// An object's animation in its last two steps, and the moments between them. A host gives times
/// and not speeds, so whether a clip was wrapped, reversed or restarted is judged by its pace.
class ClipSteps {
public:
    [[nodiscard]] const Animation& latest() const { return latest_; }
    /// The step in which `latest` was set.
    [[nodiscard]] std::uint32_t step() const { return step_; }

    void set(const Model& model, const Animation& animation, std::uint32_t step) {
        if (step == 0) {
            latest_ = animation;
            step_ = 0;
        } else {
            set_in_step(model, animation, step);
        }
    }

    /// A share of the way through `step()`. It plays the clips of `latest`.
    [[nodiscard]] Animation between(float share) const;

private:
    /// Where a playback stood as the step began.
    struct Start {
        double time = 0.0;
        std::uint32_t clip = no_index;
        float pace = 0.0F; ///< Seconds of the clip in the step before, or zero if that is unknown.
    };

    void set_in_step(const Model& model, const Animation& animation, std::uint32_t step);

    // The arrays hold `playing`, and then `fading_in`.
    Animation latest_;
    std::uint32_t step_ = 0;
    float start_fade_ = 0.0F;
    std::array<double, 2> elapsed_{}; ///< Seconds of the clip in this step.
    std::array<bool, 2> jumped_{};    ///< The clip did not play through those seconds.
    bool fade_blends_ = false;
    std::array<Start, 2> starts_;
};

} // namespace stillframe
