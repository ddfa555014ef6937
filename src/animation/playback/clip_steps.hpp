#pragma once

#include "animation/playback/layer_steps.hpp"

#include <array>
#include <memory>

namespace stillframe {

/// The part of an `Animation` that lies beneath its layers.
struct CrossFade {
    Playback playing;
    Playback fading_in;
    float fade = 0.0F;
};

/// For a `CrossFade` or an `Animation`.
[[nodiscard]] ClipPair clips_of(const auto& base) {
    const bool alone = base.fade == 0.0F && base.fading_in.clip == no_index;
    return {base.playing.clip, alone ? base.playing.clip : base.fading_in.clip};
}

/// An animation at one moment. It is good until the `ClipSteps` that gave it are next set.
struct AnimationMoment {
    CrossFade base;
    const LayerSteps* layers = nullptr; ///< It may be null if there are none.
    float share = 1.0F;                 ///< Of the layers' step.
};

/// An object's animation in its last two steps, and the moments between them.
class ClipSteps {
public:
    ClipSteps() = default;
    /// With no step. The animation must have passed `check_animation`.
    ClipSteps(const Model& model, const Animation& animation) {
        if (has_layers(animation)) {
            reserve_layers(animation);
        }
        set(model, animation, 0);
    }

    [[nodiscard]] AnimationMoment latest() const { return {latest_, layers_.get()}; }
    /// The step in which `latest` was set.
    [[nodiscard]] std::uint32_t step() const { return step_; }
    /// It covers every moment of that step.
    [[nodiscard]] Repertoire repertoire() const {
        return {clips_of(latest_), layers_ ? layers_->influences() : std::span<const Influence>{}};
    }

    /// An animation that `has_layers` needs this before it is set. It changes nothing that can be
    /// seen, and the room stays through every other call.
    void reserve_layers(const Animation& animation);
    /// It returns whether the repertoire has changed.
    bool set(const Model& model, const Animation& animation, std::uint32_t step) {
        const bool layers_changed = layers_ && layers_->set(model, animation, step);
        const bool changed = layers_changed || clips_of(animation) != clips_of(latest_);
        if (step == 0) {
            latest_.playing = animation.playing;
            latest_.fading_in = animation.fading_in;
            latest_.fade = animation.fade;
            step_ = 0;
        } else {
            set_in_step(model, animation, step);
        }
        return changed;
    }
    /// Back to the rest pose, with no step before it.
    void clear();

    /// A share of the way through `step()`. It plays the clips of `latest`.
    [[nodiscard]] AnimationMoment between(float share) const;

private:
    void set_in_step(const Model& model, const Animation& animation, std::uint32_t step);

    // The arrays hold `playing`, and then `fading_in`.
    std::unique_ptr<LayerSteps> layers_;
    CrossFade latest_;
    std::uint32_t step_ = 0;
    float start_fade_ = 0.0F;
    std::array<double, 2> elapsed_{}; ///< Seconds of the clip in this step.
    std::array<bool, 2> jumped_{};    ///< The clip did not play through those seconds.
    bool fade_blends_ = false;
    std::array<ClipStart, 2> starts_;
};

} // namespace stillframe
