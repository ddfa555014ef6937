#pragma once

#include <stillframe/animation/animation.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe {

[[nodiscard]] inline float time_in_clip(const Playback& playback, double duration) {
    if (playback.ending == Ending::Clamp || duration <= 0.0) {
        return static_cast<float>(std::clamp(playback.time, 0.0, duration));
    }
    return static_cast<float>(playback.time - std::floor(playback.time / duration) * duration);
}

/// A time as the whole plays of a clip before it, and the seconds into the next.
struct Laps {
    double whole = 0.0;
    double seconds = 0.0;
};

/// It never falls as the time rises, whatever the rounding.
[[nodiscard]] inline Laps laps_of(double time, Ending ending, double duration) {
    if (ending == Ending::Clamp || duration <= 0.0) {
        return time >= duration && time > 0.0 ? Laps{1.0, 0.0} : Laps{0.0, std::max(time, 0.0)};
    }
    const double over = std::fmod(time, duration);
    const double whole = std::round((time - over) / duration);
    return over < 0.0 ? Laps{whole - 1.0, over + duration} : Laps{whole, over};
}

} // namespace stillframe
