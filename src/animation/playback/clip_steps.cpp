#include "animation/playback/clip_steps.hpp"

#include <cmath>

namespace stillframe {

void ClipSteps::reserve_layers(const Animation& animation) {
    if (!layers_) {
        layers_ = std::make_unique<LayerSteps>();
    }
    layers_->reserve(animation);
}

void ClipSteps::clear() {
    std::unique_ptr<LayerSteps> room = std::move(layers_);
    *this = {};
    layers_ = std::move(room);
    if (layers_) {
        layers_->clear();
    }
}

void ClipSteps::set_in_step(const Model& model, const Animation& animation, std::uint32_t step) {
    if (step != step_) {
        const bool pace_known = step_ != 0 && step == step_ + 1;
        starts_ = {ClipStart::of(latest_.playing, pace_known ? elapsed_[0] : 0.0),
                   ClipStart::of(latest_.fading_in, pace_known ? elapsed_[1] : 0.0)};
        start_fade_ = latest_.fade;
        step_ = step;
    }
    latest_ = {animation.playing, animation.fading_in, animation.fade};

    for (std::size_t slot = 0; slot < 2; ++slot) {
        const Playback& now = slot == 0 ? animation.playing : animation.fading_in;
        // A clip may have changed its role since the step before.
        const Travel travel =
            travel_of(model, starts_[starts_[slot].clip == now.clip ? slot : 1 - slot], now);
        elapsed_[slot] = travel.seconds;
        jumped_[slot] = travel.jumped;
    }
    const CrossFade before{{starts_[0].clip}, {starts_[1].clip}, start_fade_};
    fade_blends_ = before.playing.clip == animation.playing.clip &&
                   before.fading_in.clip == animation.fading_in.clip &&
                   clips_of(before) == clips_of(animation) && !jumped_[0] && !jumped_[1];
}

AnimationMoment ClipSteps::between(float share) const {
    CrossFade shown = latest_;
    shown.playing.time -= jumped_[0] ? 0.0 : elapsed_[0] * (1.0 - share);
    shown.fading_in.time -= jumped_[1] ? 0.0 : elapsed_[1] * (1.0 - share);
    if (fade_blends_) {
        shown.fade = std::lerp(start_fade_, latest_.fade, share);
    }
    return {shown, layers_.get(), share};
}

} // namespace stillframe
