#include "animation/playback/clip_travel.hpp"

#include "base/finite.hpp"

#include <cmath>

namespace stillframe {
namespace {

/// How much faster than in the step before a clip may run, and still be taken to be playing on.
constexpr double pace_margin = 1.75;
/// With no pace to go by: the most seconds in a step that is taken for play and not for a restart,
constexpr double longest_unpaced_step = 0.25;
/// and the most in a step back over a loop's seam, which could also be a long step forward.
constexpr double longest_unpaced_wrap = 0.1;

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

Travel travel_of(const Model& model, const ClipStart& start, const Playback& now) {
    if (now.clip == no_index || start.clip != now.clip || !is_finite(now.time - start.time)) {
        return {};
    }
    const double duration = model.desc().clips[now.clip]->duration();
    return now.time >= start.time ? forward_travel(start.time, now, duration, start.pace)
                                  : backward_travel(start.time, now, duration, start.pace);
}

} // namespace stillframe
