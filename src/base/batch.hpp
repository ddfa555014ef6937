#pragma once

#include <stillframe/base/executor.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <stop_token>

namespace stillframe {

enum class BatchOutcome : std::uint8_t { Completed, Rejected, Threw, Cancelled };

/// One of the equal parts that a batch's work is cut into.
struct Piece {
    std::size_t index = 0;
    std::size_t count = 1;

    [[nodiscard]] std::uint64_t start_in(std::uint64_t total) const {
        return total * index / count;
    }
    [[nodiscard]] std::uint64_t end_in(std::uint64_t total) const {
        return total * (index + 1) / count;
    }
};

/// Has the executor run `tasks` tasks, which between them call `body(task, piece)` once for each
/// piece of the work. Each takes the next piece that is left, so a thread that wakes late holds
/// nothing up. It returns only when no call is running. Unless the outcome is `Completed`, some of
/// the calls may not have been made or finished.
template <class Body>
[[nodiscard]] BatchOutcome run_batch(Executor& executor, std::size_t tasks,
                                     const std::stop_token& stop, const Body& body) {
    constexpr std::size_t pieces_per_task = 16;
    struct Progress {
        const Body& body;
        const std::stop_token& stop;
        std::size_t pieces;
        std::atomic<std::size_t> taken{0};
        std::atomic<std::size_t> finished_tasks{0};
        std::atomic<bool> threw{false};
    } batch{body, stop, tasks * pieces_per_task};

    const auto call = [](void* context, std::size_t task) noexcept {
        auto& self = *static_cast<Progress*>(context);
        try {
            while (!self.stop.stop_requested() && !self.threw) {
                const Piece piece{self.taken++, self.pieces};
                if (piece.index >= piece.count) {
                    ++self.finished_tasks;
                    return;
                }
                self.body(task, piece);
            }
        } catch (...) {
            self.threw = true;
        }
    };
    try {
        executor.run(tasks, Task(call, &batch));
    } catch (...) {
        batch.threw = true;
    }

    if (stop.stop_requested()) {
        return BatchOutcome::Cancelled;
    }
    if (batch.threw) {
        return BatchOutcome::Threw;
    }
    return batch.finished_tasks == tasks ? BatchOutcome::Completed : BatchOutcome::Rejected;
}

} // namespace stillframe
