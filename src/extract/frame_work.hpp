#pragma once

#include <stillframe/extract/preparer.hpp>

#include "base/batch.hpp"
#include "base/fail.hpp"
#include "frame/storage.hpp"
#include "scene/world.hpp"

#include <algorithm>

namespace stillframe {

/// What every stage of one frame's preparation works with. The world is read-only throughout.
struct FrameWork {
    const World& world;
    const PreparerSettings& settings;
    const FrameRequest& request;
    FrameStorage& frame;

    /// How many tasks work of that estimated cost is worth. One means the calling thread.
    [[nodiscard]] std::size_t tasks_for(std::uint64_t nanoseconds) const {
        if (settings.executor == nullptr) {
            return 1;
        }
        const std::uint64_t worth = nanoseconds / std::max(settings.min_task_nanoseconds, 1U);
        return std::max<std::size_t>(
            std::min<std::uint64_t>(worth, settings.executor->concurrency()), 1);
    }

    [[nodiscard]] Result<> check_wanted() const {
        if (request.stop.stop_requested()) {
            return fail(ErrorCode::Cancelled,
                        "the frame was cancelled while it was being prepared");
        }
        return {};
    }

    /// Calls `body(task, piece)` for each piece of the work. The body must be pure, and must write
    /// all of its piece's range and nothing else but its task's scratch: then a batch that fails
    /// part-way can simply be done again.
    template <class Body>
    [[nodiscard]] Result<> run(std::size_t tasks, const Body& body) const {
        if (tasks > 1) {
            frame.figures.tasks += tasks;
            const BatchOutcome outcome = run_batch(*settings.executor, tasks, request.stop, body);
            if (outcome == BatchOutcome::Completed || outcome == BatchOutcome::Cancelled) {
                return check_wanted();
            }
            Fallbacks& fallbacks = frame.figures.fallbacks;
            ++(outcome == BatchOutcome::Rejected ? fallbacks.rejected : fallbacks.exceptions);
        }
        body(0, Piece{});
        return check_wanted();
    }
};

} // namespace stillframe
