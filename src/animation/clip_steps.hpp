#pragma once

#include "animation/layer_steps.hpp"

#include <array>
#include <memory>

namespace stillframe {

/// The part of an `Animation` that lies beneath its layers.
struct CrossFade {
    Playback playing;
    Playback fading_in;
    float fade = 0.0F;

    [[nodiscard]] static CrossFade of(const Animation& animation) {
        return {animation.playing, animation.fading_in, animation.fade};
    }
    [[nodiscard]] ClipPair clips() const {
        const bool alone = fade == 0.0F && fading_in.clip == no_index;
        return {playing.clip, alone ? playing.clip : fading_in.clip};
    }
};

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
        reserve(animation);
        set(model, animation, 0);
    }

    [[nodiscard]] AnimationMoment latest() const { return {latest_, layers_.get()}; }
    /// The step in which `latest` was set.
    [[nodiscard]] std::uint32_t step() const { return step_; }
    /// It covers every moment of that step.
    [[nodiscard]] Repertoire repertoire() const {
        return {latest_.clips(), layers_ ? layers_->influences() : std::span<const Influence>{}};
    }

    /// It changes nothing that can be seen, and the room stays through every other call.
    void reserve(const Animation& animation) {
        if (has_layers(animation)) {
            reserve_layers(animation);
        }
    }
    /// For an animation that has been reserved. It returns whether the repertoire has changed.
    bool set(const Model& model, const Animation& animation, std::uint32_t step) {
        const CrossFade base = CrossFade::of(animation);
        const bool layers_changed = layers_ && layers_->set(model, animation, step);
        const bool changed = layers_changed || base.clips() != latest_.clips();
        if (step == 0) {
            latest_ = base;
            step_ = 0;
        } else {
            set_in_step(model, base, step);
        }
        return changed;
    }
    /// Back to the rest pose, with no step before it.
    void clear();

    /// A share of the way through `step()`. It plays the clips of `latest`.
    [[nodiscard]] AnimationMoment between(float share) const;

private:
    void reserve_layers(const Animation& animation);
    void set_in_step(const Model& model, const CrossFade& base, std::uint32_t step);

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
