#pragma once

#include <stillframe/base/executor.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <stop_token>

namespace stillframe {

enum class BatchOutcome : std::uint8_t { Completed, Rejected, Threw, Cancelled };

/// Has the executor call `body(i)` for each i below `count`. It returns only when no call is
/// running. Unless the outcome is `Completed`, some of the calls were not made or did not finish.
template <class Body>
[[nodiscard]] BatchOutcome run_batch(Executor& executor, std::size_t count,
                                     const std::stop_token& stop, const Body& body) {
    struct Progress {
        const Body& body;
        const std::stop_token& stop;
        std::atomic<std::size_t> finished{0};
        std::atomic<bool> threw{false};
    } batch{body, stop};

    const auto call = [](void* context, std::size_t index) noexcept {
        auto& self = *static_cast<Progress*>(context);
        if (self.stop.stop_requested() || self.threw) {
            return;
        }
        try {
            self.body(index);
            ++self.finished;
        } catch (...) {
            self.threw = true;
        }
    };
    try {
        executor.run(count, Task(call, &batch));
    } catch (...) {
        batch.threw = true;
    }

    if (stop.stop_requested()) {
        return BatchOutcome::Cancelled;
    }
    if (batch.threw) {
        return BatchOutcome::Threw;
    }
    return batch.finished == count ? BatchOutcome::Completed : BatchOutcome::Rejected;
}

} // namespace stillframe
