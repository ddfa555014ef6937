#pragma once

#include "trial.hpp"

#include <optional>
#include <string_view>

namespace stillframe::bench {

enum class Checking : std::uint8_t {
    FirstRun,   ///< Its first two frames and its last.
    EveryFrame, ///< It spoils the times.
    Off,
};

struct Plan {
    std::uint32_t runs = 5;
    std::uint32_t warm_up_frames = 5;
    std::uint32_t timed_frames = 25;
    std::uint32_t cold_frames = 11; ///< They follow the others, in a contest that has them.
    Checking checking = Checking::FirstRun;
    /// With workers, a frame's time is that which passes. Otherwise it is CPU time, to which a busy
    /// machine adds little.
    bool by_wall_clock = false;
};

struct Range {
    double lowest = 0.0;
    double highest = 0.0;
};

struct Measurement {
    std::string engine;
    std::string rival;             ///< As in `Contender`.
    std::vector<double> run_ms;    ///< The median of each run.
    double median_ms = 0.0;        ///< The least of those: a busy machine only ever adds time.
    double p95_ms = 0.0;           ///< Of the timed frames of all runs.
    std::optional<double> cold_ms; ///< As `median_ms`, with the caches swept before each frame.
    Seen seen;                     ///< In the last frame that was checked.
    double bytes_per_object = 0.0;
    double allocations_per_frame = 0.0;
    double tests_per_frame = 0.0; ///< Of occlusion. Near zero, it was resting.

    /// Of its time over the other's, taken run by run.
    [[nodiscard]] Range ratios_to(const Measurement& other) const;
};

/// The engines that ran one workload at one size.
struct Comparison {
    std::string workload;
    std::size_t objects = 0;
    std::vector<Measurement> engines;

    /// Null if that engine did not run.
    [[nodiscard]] const Measurement* find(std::string_view engine) const;
    /// What an engine's time is divided by: its rival if it is a peer, and otherwise Stillframe's
    /// plain row. Null for that row itself.
    [[nodiscard]] const Measurement* baseline_of(const Measurement& engine) const;
};

/// Runs the contenders in turn, each on a new scene every time, so that a busy spell on the machine
/// falls on all of them. Throws if one draws something else than the reference.
[[nodiscard]] Comparison compare(const Contest& contest, const Plan& plan);

} // namespace stillframe::bench
