#pragma once

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/publish/fifo.hpp>
#include <stillframe/publish/guarded.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace stillframe {

/// Something that must happen exactly once: a sound to play, a game to save.
template <class T>
struct Event {
    std::uint64_t sequence = 0; ///< Rises by one from 1.
    SceneGeneration scene;      ///< Where it happened, which may be a scene that has since gone.
    T value;
};

namespace detail {
[[nodiscard]] Result<> check_backlog(bool closed, std::size_t waiting, std::size_t limit);
/// The handler's error, with the event's sequence number in front.
[[nodiscard]] Error event_error(std::uint64_t sequence, const Error& error);
} // namespace detail

/// A consumer that hands events to a handler in order, once each, whatever becomes of the frames.
///
/// Events wait here, and a frame carries only a mark that says how far to deliver. So those of a
/// frame that was replaced, dropped, cancelled or failed first arrive with the next. The handler
/// runs on the publishing thread, with no lock held. All other calls are safe on any thread.
template <class T>
class OrderedEvents {
public:
    /// Stands for every event that was posted before it was made.
    class Mark {
        friend OrderedEvents;
        explicit Mark(std::uint64_t last) : last_(last) {}
        std::uint64_t last_;
    };
    using Payload = Mark;

    /// An error or an exception fails the frame, and the outcome names the event. That one is not
    /// delivered again, and the rest wait for the next frame.
    using Handler = std::function<Result<>(const Event<T>&)>;

    /// At most `backlog_limit` events may be waiting at once.
    explicit OrderedEvents(Handler handler, std::size_t backlog_limit = 65'536)
        : handler_(std::move(handler)), limit_(backlog_limit) {}

    /// Adds an event to the backlog, and returns its sequence number. Fails with `BacklogFull` at
    /// the limit, and with `QueueClosed` after a shutdown; `value` is then left as it was.
    [[nodiscard]] Result<std::uint64_t> post(SceneGeneration scene, T&& value) {
        const std::lock_guard lock(mutex_);
        return detail::check_backlog(closed_, backlog_.size(), limit_).map([&] {
            backlog_.push({posted_ + 1, scene, std::move(value)});
            return ++posted_;
        });
    }
    /// The same, with a copy of `value`.
    [[nodiscard]] Result<std::uint64_t> post(SceneGeneration scene, const T& value) {
        return post(scene, T(value));
    }

    /// The payload for the frame that is being published.
    [[nodiscard]] Mark mark() const {
        const std::lock_guard lock(mutex_);
        return Mark(posted_);
    }

    /// How many events have been posted and not yet delivered.
    [[nodiscard]] std::size_t backlog_size() const {
        const std::lock_guard lock(mutex_);
        return backlog_.size();
    }

    // The rest is for the publisher to call.

    /// Always passes.
    [[nodiscard]] Result<> preflight(const Snapshot& /*frame*/, const Mark& /*mark*/) const {
        return {};
    }

    /// Delivers the events up to the mark, and stops at the first whose handler fails.
    [[nodiscard]] Result<> consume(const Snapshot& /*frame*/, const Mark& mark) {
        return deliver_through(mark.last_);
    }

    /// Takes no more events, and delivers all that are left. It goes on past a failure, and its
    /// error names them all.
    [[nodiscard]] Result<> deliver_backlog() {
        close();
        Result<> all;
        while (backlog_size() > 0) {
            detail::append_error(all, deliver_through(std::numeric_limits<std::uint64_t>::max()));
        }
        return all;
    }

    /// Takes no more events, and returns those that are left without delivering them.
    [[nodiscard]] std::vector<Event<T>> take_backlog() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        std::vector<Event<T>> events;
        events.reserve(backlog_.size());
        while (!backlog_.empty()) {
            events.push_back(backlog_.pop());
        }
        return events;
    }

private:
    void close() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
    }

    std::optional<Event<T>> next_through(std::uint64_t last) {
        const std::lock_guard lock(mutex_);
        if (backlog_.empty() || backlog_[0].sequence > last) {
            return std::nullopt;
        }
        return backlog_.pop();
    }

    Result<> deliver_through(std::uint64_t last) {
        while (const std::optional<Event<T>> event = next_through(last)) {
            if (Result<> handled = detail::guarded([&] { return handler_(*event); }); !handled) {
                return tl::unexpected(detail::event_error(event->sequence, handled.error()));
            }
        }
        return {};
    }

    const Handler handler_;
    const std::size_t limit_;

    mutable std::mutex mutex_;
    detail::Fifo<Event<T>> backlog_;
    std::uint64_t posted_ = 0;
    bool closed_ = false;
};

} // namespace stillframe
