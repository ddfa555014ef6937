#pragma once

#include <stillframe/extract/preparer.hpp>

#include "base/batch.hpp"
#include "base/fail.hpp"
#include "frame/storage.hpp"

#include <algorithm>

namespace stillframe {

/// What every stage of one frame's preparation works with. Each is given the parts of the scene
/// that it reads, and none can write to it.
struct FrameWork {
    const PreparerSettings& settings;
    const FrameRequest& request;
    FrameStorage& frame;

    [[nodiscard]] std::uint64_t sequence() const { return frame.id.sequence; }
    /// Once the views have been planned.
    [[nodiscard]] glm::dvec3 first_origin() const {
        return frame.views.empty() ? glm::dvec3{0.0} : frame.views[0].origin;
    }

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

    /// The same for `body(index)`, for each of some like things that cost that much in all.
    template <class Body>
    [[nodiscard]] Result<> run_each(std::size_t count, std::uint64_t nanoseconds,
                                    const Body& body) const {
        return run(tasks_for(nanoseconds), [&](std::size_t /*task*/, Piece piece) {
            for (std::size_t i = piece.start_in(count), end = piece.end_in(count); i < end; ++i) {
                body(i);
            }
        });
    }
};

} // namespace stillframe
