// The errors that this room's templates give, worded here so that their headers need no formatter
// and no exceptions.

#include <stillframe/publish/events.hpp>
#include <stillframe/publish/frame_queue.hpp>
#include <stillframe/publish/guarded.hpp>
#include <stillframe/publish/target.hpp>

#include "base/fail.hpp"

#include <exception>

namespace stillframe {

Result<> check_target(const TargetBinding& bound, const TargetBinding& current) {
    if (!bound.id || !current.id) {
        return fail(ErrorCode::StaleTarget, "the frame has no target, or its target was removed");
    }
    if (bound != current) {
        return fail(ErrorCode::StaleTarget,
                    "the frame's {}x{} target has been replaced by one of {}x{}; bind the next "
                    "frame to that",
                    bound.size.width, bound.size.height, current.size.width, current.size.height);
    }
    if (current.size.width == 0 || current.size.height == 0) {
        return fail(ErrorCode::StaleTarget, "the target is {}x{}, so there is nothing to draw into",
                    current.size.width, current.size.height);
    }
    return {};
}

namespace detail {

Result<> call_guarded(Result<> (*call)(const void*), const void* context) {
    try {
        return call(context);
    } catch (const std::exception& exception) {
        return fail(ErrorCode::ConsumerFailed, "a consumer threw: {}", exception.what());
    } catch (...) {
        return fail(ErrorCode::ConsumerFailed, "a consumer threw something that is no exception");
    }
}

Result<> check_backlog(bool closed, std::size_t waiting, std::size_t limit) {
    if (closed) {
        return fail(ErrorCode::QueueClosed, "publication has ended, so no event can be posted");
    }
    if (waiting >= limit) {
        return fail(ErrorCode::BacklogFull,
                    "{} events are waiting for their consumer; publish a frame, then post again",
                    waiting);
    }
    return {};
}

Error event_error(std::uint64_t sequence, const Error& error) {
    return fail_in(error, "event {}", sequence).value();
}

void append_error(Result<>& all, Result<> later) {
    if (all) {
        all = std::move(later);
    } else if (!later) {
        all.error().message += "; " + later.error().message;
    }
}

Error queue_closed_error() {
    return {ErrorCode::QueueClosed, "the frame queue has been closed or aborted"};
}

} // namespace detail
} // namespace stillframe
