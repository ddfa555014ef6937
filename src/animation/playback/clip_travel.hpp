#pragma once

#include <stillframe/animation/animation.hpp>

#include <algorithm>

namespace stillframe {

/// Where a playback stood as a step began.
struct ClipStart {
    double time = 0.0;
    std::uint32_t clip = no_index;
    float pace = 0.0F; ///< Seconds of the clip in the step before, or zero if that is unknown.

    [[nodiscard]] static ClipStart of(const Playback& playback, double pace) {
        return {playback.time, playback.clip, static_cast<float>(std::clamp(pace, -1e30, 1e30))};
    }
};

/// How far a clip went in one step.
struct Travel {
    double seconds = 0.0;
    bool jumped = false; ///< It did not play through those seconds.
};

/// A host gives times and not speeds, so whether a clip was wrapped, reversed or restarted is
/// judged by its pace. Only a clip that was playing in both steps has gone anywhere.
[[nodiscard]] Travel travel_of(const Model& model, const ClipStart& start, const Playback& now);

} // namespace stillframe
