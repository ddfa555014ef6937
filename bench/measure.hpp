#pragma once

#include "engine.hpp"

#include <functional>
#include <string>

namespace stillframe::bench {

inline constexpr const char* our_name = "stillframe";

struct Contender {
    std::string name;
    std::function<std::unique_ptr<Engine>(const Setting&)> make;
    bool peer = false;
};

struct Plan {
    std::uint32_t runs = 5;
    std::uint32_t warm_up_frames = 5;
    std::uint32_t timed_frames = 25;
    bool check_every_frame = false; ///< It spoils the times.
};

struct Measurement {
    std::string engine;
    bool peer = false;
    double median_ms = 0.0;       ///< The median of the runs' medians.
    double p95_ms = 0.0;          ///< Of the timed frames of all runs.
    std::size_t visible = 0;      ///< Drawn by the first camera, in the last frame.
    std::size_t draw_entries = 0; ///< Drawn by all views, in the last frame.
    double bytes_per_object = 0.0;
    double allocations_per_frame = 0.0;
};

/// The engines that ran one workload at one size.
struct Comparison {
    std::string workload;
    std::size_t objects = 0;
    std::vector<Measurement> engines;

    [[nodiscard]] const Measurement* ours() const;
    [[nodiscard]] const Measurement* best_peer() const;
};

/// Runs the contenders in turn, each on a new scene every time, so that a busy spell on the machine
/// falls on all of them. Throws if one draws something else than the reference.
[[nodiscard]] Comparison compare(const Recipe& recipe, double scale,
                                 std::span<const Contender> contenders, const Plan& plan);

} // namespace stillframe::bench
