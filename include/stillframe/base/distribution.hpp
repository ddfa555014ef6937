#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace stillframe {

/// Percentiles of any number of samples, in a fixed 24 KiB and with no allocation. They are within
/// 1% for samples from 10^-4 to 10^10; the count, the mean and the extremes are exact. With no
/// samples every figure is zero.
class Distribution {
public:
    /// Adds one sample. One that is negative or not finite is ignored.
    void add(double sample) {
        if (!std::isfinite(sample) || sample < 0.0) {
            return;
        }
        min_ = count_ == 0 ? sample : std::min(min_, sample);
        max_ = std::max(max_, sample);
        sum_ += sample;
        ++count_;
        ++buckets_[bucket_of(sample)];
    }

    /// Takes in all of another's samples.
    void add(const Distribution& other) {
        if (other.count_ == 0) {
            return;
        }
        min_ = count_ == 0 ? other.min_ : std::min(min_, other.min_);
        max_ = std::max(max_, other.max_);
        sum_ += other.sum_;
        count_ += other.count_;
        for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
            buckets_[bucket] += other.buckets_[bucket];
        }
    }

    /// How many samples have been added.
    [[nodiscard]] std::uint64_t count() const { return count_; }
    /// The sum of the samples.
    [[nodiscard]] double sum() const { return sum_; }
    /// The mean of the samples.
    [[nodiscard]] double mean() const { return sum_ / std::max(1.0, static_cast<double>(count_)); }
    /// The smallest sample.
    [[nodiscard]] double min() const { return min_; }
    /// The largest sample.
    [[nodiscard]] double max() const { return max_; }

    /// The smallest sample that `percent` in a hundred of all samples do not exceed.
    [[nodiscard]] double percentile(double percent) const {
        const double rank = std::ceil(percent * static_cast<double>(count_) / 100.0);
        if (rank >= static_cast<double>(count_)) {
            return max_;
        }
        std::size_t bucket = 0;
        for (std::uint64_t seen = buckets_[0]; static_cast<double>(seen) < rank;) {
            seen += buckets_[++bucket];
        }
        return bucket == 0 ? min_ : std::clamp(middle_of(bucket), min_, max_);
    }
    /// The median.
    [[nodiscard]] double p50() const { return percentile(50.0); }
    /// The 95th percentile.
    [[nodiscard]] double p95() const { return percentile(95.0); }
    /// The 99th percentile.
    [[nodiscard]] double p99() const { return percentile(99.0); }

private:
    static constexpr double least = 1.0 / 16384.0;
    static constexpr std::size_t per_octave = 64;
    static constexpr std::size_t bucket_count = 48 * per_octave;

    static std::size_t bucket_of(double sample) {
        const double steps = std::log2(std::max(sample / least, 1.0)) * per_octave;
        return static_cast<std::size_t>(std::min(steps, double{bucket_count - 1}));
    }
    static double middle_of(std::size_t bucket) {
        return least * std::exp2((static_cast<double>(bucket) + 0.5) / per_octave);
    }

    std::array<std::uint64_t, bucket_count> buckets_{};
    std::uint64_t count_ = 0;
    double sum_ = 0.0;
    double min_ = 0.0;
    double max_ = 0.0;
};

} // namespace stillframe
