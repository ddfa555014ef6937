#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace stillframe::app {

/// Gives the same numbers with every standard library, which <random>'s distributions do not.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    /// An unrelated sequence, which does not disturb this one.
    [[nodiscard]] Random fork(std::uint64_t key) const {
        return Random(Random(state_ ^ Random(key).next()).next());
    }

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }
    std::size_t below(std::size_t count) { return next() % count; }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(next() >> 40) * 0x1p-24F;
    }
    bool chance(float probability) { return between(0, 1) < probability; }

    template <class Range>
    const auto& pick(const Range& choices) {
        return choices[below(std::size(choices))];
    }

private:
    std::uint64_t state_;
};

} // namespace stillframe::app
