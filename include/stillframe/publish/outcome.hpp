#pragma once

#include <stillframe/base/distribution.hpp>
#include <stillframe/base/error.hpp>
#include <stillframe/base/ids.hpp>

#include <chrono>
#include <cstdint>
#include <optional>

namespace stillframe {

/// When the input that a frame answers was read. A frame that has none gives no latency sample.
using InputTime = std::optional<std::chrono::steady_clock::time_point>;

/// The three ways in which publishing a frame can end.
enum class FrameEnd : std::uint8_t {
    Completed, ///< Every consumer ran, and the frame was still wanted afterwards.
    Cancelled, ///< It failed a preflight, or was no longer eligible.
    Failed,    ///< A consumer returned an error or threw.
};

/// How a frame ended. It never starts again, and a consumer that ran is not undone.
struct [[nodiscard]] Outcome {
    FrameId frame{};
    FrameEnd end = FrameEnd::Completed;
    std::optional<Error> error;        ///< Why, unless it completed.
    std::uint32_t consumer = no_index; ///< The position of the consumer whose error that is.
    std::uint32_t consumers_run = 0;   ///< One that failed included.

    /// Whether `end` is `Completed`.
    [[nodiscard]] bool completed() const { return end == FrameEnd::Completed; }
};

/// Totals since a publisher was made.
struct RunFigures {
    std::uint64_t completed = 0;
    std::uint64_t cancelled = 0; ///< Those that were waiting in a queue at an abort included.
    std::uint64_t failed = 0;
    std::uint64_t replaced = 0; ///< Put out of a full queue by a newer frame.
    std::uint64_t dropped = 0;  ///< Turned away by a full queue.

    Distribution frame_milliseconds;   ///< From one completed frame to the next.
    Distribution latency_milliseconds; ///< From input until the last consumer had submitted.
};

} // namespace stillframe
