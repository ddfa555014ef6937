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

} // namespace stillframe
