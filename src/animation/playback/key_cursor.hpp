#pragma once

#include "resource/clips/clip_keys.hpp"

#include <algorithm>

namespace stillframe {

/// A moment of a clip, and where it falls among the keys of the last track that was sought.
struct KeyCursor {
    float time = 0.0F;
    float share = 0.0F; ///< Of the way to the next key. If it is zero, there may be none.
    std::size_t key = 0;
    const float* times = nullptr;

    /// It costs nothing if the last track had the same times.
    void seek(const detail::Track& track) {
        if (times == track.times.data()) {
            return;
        }
        times = track.times.data();
        share = 0.0F;
        const std::size_t last = track.times.size() - 1;
        if (time >= times[last] || time < times[0]) {
            key = time < times[0] ? 0 : last;
            return;
        }
        // Exporters mostly space their keys evenly, and then this guess spares the search.
        const double guess = (double{time} - times[0]) * track.keys_per_second;
        key = std::min(static_cast<std::size_t>(static_cast<std::int64_t>(guess)), last - 1);
        if (time < times[key] || time >= times[key + 1]) {
            // `std::upper_bound` branches at each halving, and no processor can predict which way.
            key = 0;
            for (std::size_t count = last; count > 1; count -= count / 2) {
                key += times[key + count / 2] <= time ? count / 2 : 0;
            }
        }
        const double from = times[key];
        share = static_cast<float>((time - from) / (times[key + 1] - from));
    }
};

} // namespace stillframe
