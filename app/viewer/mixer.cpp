#include "viewer/mixer.hpp"

#include <glm/exponential.hpp>
#include <glm/gtc/matrix_access.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stillframe::app {
namespace {

constexpr std::size_t shoe_count = 16;
constexpr std::size_t most_voices = 256;
constexpr double step_seconds = 0.18;
constexpr double seconds_between_ears = 0.0006;
constexpr double longest_delay = 0.5;

std::int64_t samples_in(double seconds) {
    return std::llround(seconds * Mixer::sample_rate);
}

/// A heel and then a sole on paving: each a low knock, and a scuff of filtered noise.
std::vector<float> synthesise_step(Random random) {
    const double pitch = random.between(90, 190);
    const double brightness = random.between(0.12F, 0.45F);
    const double sole_lands = random.between(0.045F, 0.075F);
    double scuff = 0;
    const auto impact = [&](double age) {
        if (age < 0) {
            return 0.0;
        }
        const double knock = std::sin(2 * std::numbers::pi * pitch * age) * std::exp(-age / 0.014);
        const double attack = 1 - std::exp(-age / 0.0004);
        return attack * (0.5 * knock + 1.4 * scuff * std::exp(-age / 0.011));
    };
    std::vector<float> wave(samples_in(step_seconds));
    for (std::size_t i = 0; i < wave.size(); ++i) {
        const double time = static_cast<double>(i) / Mixer::sample_rate;
        scuff += brightness * (random.between(-1, 1) - scuff);
        wave[i] = static_cast<float>(impact(time) + 0.45 * impact(time - sole_lands));
    }
    return wave;
}

std::vector<std::vector<float>> synthesise_shoes() {
    std::vector<std::vector<float>> shoes(shoe_count);
    for (std::size_t i = 0; i < shoes.size(); ++i) {
        shoes[i] = synthesise_step(Random(i));
    }
    return shoes;
}

} // namespace

Listener Listener::at(const View& view) {
    return {view.origin + glm::dvec3(view.eye), glm::dvec3(glm::row(view.view, 0))};
}

Mixer::Mixer() : shoes_(synthesise_shoes()) {
    voices_.reserve(most_voices);
}

void Mixer::play(const Footstep& step, const Listener& listener) {
    constexpr double full_volume_within = 2;
    const glm::dvec3 offset = step.position - listener.position;
    const double distance = std::max(glm::length(offset), full_volume_within);
    if (distance >= earshot) {
        return;
    }
    const double volume = full_volume_within / distance * (1 - distance / earshot);
    // From -1 at the left to 1 at the right. The far ear hears less, and later, but never nothing.
    const double side = glm::dot(offset, listener.right) / distance;
    const glm::dvec2 gain = volume * glm::sqrt(0.5 + 0.45 * glm::dvec2{-side, side});
    const std::int64_t lag = samples_in(side * seconds_between_ears);
    const std::size_t shoe = (2 * step.walker + (step.left ? 1 : 0)) % shoes_.size();

    const std::lock_guard lock(mutex_);
    if (voices_.size() < most_voices) {
        const glm::i64vec2 lags = glm::max(glm::i64vec2{lag, -lag}, std::int64_t{0});
        voices_.push_back({shoes_[shoe], glm::vec2(gain), schedule(step.time) + lags});
    }
}

/// A step that is late sounds now and moves the epoch, so the delay settles at the longest frame.
std::int64_t Mixer::schedule(double time) {
    const std::int64_t wait = epoch_ + samples_in(time) - now_;
    if (wait < 0 || wait > samples_in(longest_delay)) {
        epoch_ -= wait;
    }
    return epoch_ + samples_in(time);
}

void Mixer::mix(std::span<glm::vec2> out) {
    std::ranges::fill(out, glm::vec2{0});
    const std::lock_guard lock(mutex_);
    const std::int64_t end = now_ + std::ssize(out);
    for (const Voice& voice : voices_) {
        for (const int ear : {0, 1}) {
            const std::int64_t start = voice.start[ear];
            const std::int64_t stop = std::min(end, start + std::ssize(voice.wave));
            for (std::int64_t at = std::max(now_, start); at < stop; ++at) {
                out[at - now_][ear] += voice.gain[ear] * voice.wave[at - start];
            }
        }
    }
    now_ = end;
    std::erase_if(voices_, [&](const Voice& voice) {
        return std::max(voice.start.x, voice.start.y) + std::ssize(voice.wave) <= now_;
    });
    // A crowd gets louder without ever clipping.
    for (glm::vec2& sample : out) {
        sample = muted_ ? glm::vec2{0} : sample / glm::sqrt(1.0F + sample * sample);
    }
}

} // namespace stillframe::app
