#pragma once

#include "town/crowd.hpp"

#include <stillframe/frame/view.hpp>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace stillframe::app {

/// Where the ears are.
struct Listener {
    glm::dvec3 position{0.0};
    glm::dvec3 right{1, 0, 0};

    [[nodiscard]] static Listener at(const View& view);
};

/// Synthesises footsteps and places them in stereo. Steps arrive in bunches, a frame at a time, and
/// sound as far apart as they landed. Every call is safe on any thread.
class Mixer {
public:
    static constexpr int sample_rate = 48'000;
    static constexpr double earshot = 30; ///< In metres.

    Mixer();

    /// Steps must come in order of time. One that is out of earshot is ignored.
    void play(const Footstep& step, const Listener& listener);
    /// Fills `out` with what comes next, left and right.
    void mix(std::span<glm::vec2> out);

    void set_muted(bool muted) { muted_ = muted; }

private:
    struct Voice {
        std::span<const float> wave;
        glm::vec2 gain;
        glm::i64vec2 start; ///< The sample at which it reaches each ear.
    };

    [[nodiscard]] std::int64_t schedule(double time);

    const std::vector<std::vector<float>> shoes_;
    std::atomic<bool> muted_{false};

    std::mutex mutex_;
    std::vector<Voice> voices_;
    std::int64_t now_ = 0;   ///< The next sample to be mixed.
    std::int64_t epoch_ = 0; ///< The sample that stands for the scene's time zero.
};

} // namespace stillframe::app
