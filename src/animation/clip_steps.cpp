#include "animation/clip_steps.hpp"

#include "animation/animated_bounds.hpp"
#include "base/finite.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe {
namespace {

/// How much faster than in the step before a clip may run, and still be taken to be playing on.
constexpr double pace_margin = 1.75;
/// With no pace to go by: the most seconds in a step that is taken for play and not for a restart,
constexpr double longest_unpaced_step = 0.25;
/// and the most in a step back over a loop's seam, which could also be a long step forward.
constexpr double longest_unpaced_wrap = 0.1;

struct Travel {
    double seconds = 0.0;
    bool jumped = false;
};

Travel forward_travel(double from, const Playback& to, double duration, double pace) {
    const double elapsed = to.time - from;
    const double back = duration - elapsed;
    const bool may_have_wrapped = to.ending == Ending::Loop && back > 0.0 && back < elapsed &&
                                  std::abs(from) <= duration && std::abs(to.time) < duration;
    if (!may_have_wrapped || elapsed <= pace * pace_margin) {
        return {elapsed};
    }
    const double longest =
        std::max(-pace * pace_margin, std::min(longest_unpaced_wrap, duration / 4));
    return {back <= longest ? -back : elapsed};
}

Travel backward_travel(double from, const Playback& to, double duration, double pace) {
    double elapsed = to.time - from;
    // A host may wrap a looping clip's time itself. That is a small step on, not a long one back.
    if (to.ending == Ending::Loop && elapsed >= -duration && elapsed < -duration / 2) {
        elapsed += duration;
    }
    const double unpaced = std::min(longest_unpaced_step, duration / 4);
    const double paced = std::abs(pace) * pace_margin;
    // A long step forward says nothing for as long a step back: that is how a restart looks.
    const bool turns_round = (pace < 0.0) != (elapsed < 0.0);
    const double longest = pace == 0.0 ? unpaced : turns_round ? std::min(paced, unpaced) : paced;
    return {elapsed, std::abs(elapsed) > longest};
}

} // namespace

void ClipSteps::set_in_step(const Model& model, const Animation& animation, std::uint32_t step) {
    if (step != step_) {
        const bool pace_known = step_ != 0 && step == step_ + 1;
        const auto start_of = [&](const Playback& playback, double elapsed) {
            const auto pace = static_cast<float>(std::clamp(elapsed, -1e30, 1e30));
            return Start{playback.time, playback.clip, pace_known ? pace : 0.0F};
        };
        starts_ = {start_of(latest_.playing, elapsed_[0]),
                   start_of(latest_.fading_in, elapsed_[1])};
        start_fade_ = latest_.fade;
        step_ = step;
    }
    latest_ = animation;

    for (std::size_t slot = 0; slot < 2; ++slot) {
        const Playback& now = slot == 0 ? animation.playing : animation.fading_in;
        // Only a clip that was playing in both steps, in either role, has a time in between.
        const Start& start = starts_[starts_[slot].clip == now.clip ? slot : 1 - slot];
        Travel travel;
        if (now.clip != no_index && start.clip == now.clip && is_finite(now.time - start.time)) {
            const double duration = model.desc().clips[now.clip]->duration();
            travel = now.time >= start.time
                         ? forward_travel(start.time, now, duration, start.pace)
                         : backward_travel(start.time, now, duration, start.pace);
        }
        elapsed_[slot] = travel.seconds;
        jumped_[slot] = travel.jumped;
    }
    const Animation before{{starts_[0].clip}, {starts_[1].clip}, start_fade_};
    fade_blends_ = before.playing.clip == animation.playing.clip &&
                   before.fading_in.clip == animation.fading_in.clip &&
                   ClipPair::of(before) == ClipPair::of(animation) && !jumped_[0] && !jumped_[1];
}

Animation ClipSteps::between(float share) const {
    Animation shown = latest_;
    shown.playing.time -= jumped_[0] ? 0.0 : elapsed_[0] * (1.0 - share);
    shown.fading_in.time -= jumped_[1] ? 0.0 : elapsed_[1] * (1.0 - share);
    if (fade_blends_) {
        shown.fade = std::lerp(start_fade_, latest_.fade, share);
    }
    return shown;
}

} // namespace stillframe
