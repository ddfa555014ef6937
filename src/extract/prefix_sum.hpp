#pragma once

#include "base/fail.hpp"
#include "base/reused_array.hpp"

#include <stillframe/base/ids.hpp>

namespace stillframe {

/// Turns counts into where each range starts, and appends where the last one ends: 2, 0, 3, 1
/// becomes 0, 2, 2, 5, 6. Fails if the total is more than a snapshot can index.
[[nodiscard]] inline Result<> counts_to_starts(ReusedArray<std::uint64_t>& counts,
                                               std::string_view what) {
    std::uint64_t total = 0;
    for (std::uint64_t& count : counts) {
        if (count >= no_index - total) {
            return fail(ErrorCode::LimitExceeded, "a frame holds at most {} {}", no_index - 1,
                        what);
        }
        total += std::exchange(count, total);
    }
    counts.push_back(total);
    return {};
}

} // namespace stillframe
