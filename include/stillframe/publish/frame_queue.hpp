#pragma once

#include <stillframe/publish/fifo.hpp>
#include <stillframe/publish/memory.hpp>
#include <stillframe/publish/publisher.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <tuple>
#include <utility>

namespace stillframe {

/// What the producer does when the queue is full.
enum class QueuePolicy : std::uint8_t {
    Wait,
    Replace, ///< The oldest waiting frame makes way.
    Drop,    ///< The new frame is thrown away.
};

/// How many frames a `FrameQueue` holds, and what happens when it is full.
struct QueueSettings {
    /// How many frames may wait, at least 1. One more is being built, and one consumed.
    std::uint32_t capacity = 1;
    QueuePolicy policy = QueuePolicy::Wait;
};

/// What `FrameQueue::push` did: queued the frame, queued it in place of an older one, or threw it
/// away.
enum class Pushed : std::uint8_t { Queued, Replaced, Dropped };

namespace detail {
[[nodiscard]] Error queue_closed_error();
}

/// Lets a publisher's consumers run behind the producer, on a thread that the host owns.
///
///     FrameQueue queue(publisher);
///     std::jthread thread([&](std::stop_token stop) { queue.publish_all(stop, report); });
///     queue.push(snapshot, window.binding(), footsteps.mark()); // For each frame.
///
/// However the producer leaves that scope, the thread finishes the waiting frames, delivers the
/// events and ends.
///
/// One thread pushes and one publishes. The other calls are safe on any thread, and from inside a
/// consumer. The publisher is borrowed, and both threads must have left the queue before it is
/// destroyed.
template <Consumer... Consumers>
class FrameQueue {
public:
    /// The publisher must outlive the queue.
    explicit FrameQueue(Publisher<Consumers...>& publisher, const QueueSettings& settings = {})
        : publisher_(publisher), capacity_(std::max(settings.capacity, 1U)),
          policy_(settings.policy) {}

    /// Queues a frame, with one payload for each consumer. Under `QueuePolicy::Wait`, it blocks
    /// while the queue is full. Fails with `QueueClosed` after a shutdown, and with `StaleFrame`
    /// for another producer's frame, or for one that is not newer than the last.
    [[nodiscard]] Result<Pushed> push(Snapshot snapshot, typename Consumers::Payload... payloads,
                                      InputTime input = {}) {
        // Declared before the lock, so that no payload is destroyed under it.
        std::optional<Frame> replaced;
        std::unique_lock lock(mutex_);
        if (state_ != State::Open) {
            return tl::unexpected(detail::queue_closed_error());
        }
        if (Result<> admitted = publisher_.gate_.admit(snapshot.id()); !admitted) {
            return tl::unexpected(std::move(admitted.error()));
        }
        changed_.wait(
            lock, [&] { return !full() || policy_ != QueuePolicy::Wait || state_ != State::Open; });
        if (state_ != State::Open) {
            return tl::unexpected(detail::queue_closed_error());
        }
        if (full() && policy_ == QueuePolicy::Drop) {
            publisher_.gate_.count(&RunFigures::dropped);
            return Pushed::Dropped;
        }
        if (full()) {
            publisher_.gate_.count(&RunFigures::replaced);
            replaced.emplace(waiting_.pop());
        }
        waiting_.push({std::move(snapshot), {std::move(payloads)...}, input});
        changed_.notify_all();
        return replaced ? Pushed::Replaced : Pushed::Queued;
    }

    /// Publishes frames until the queue ends, and calls `report` with each `Outcome`. A request to
    /// stop does as `close`. If `report` throws, the queue is closed and emptied and the events are
    /// delivered before the exception leaves, so the producer is never left waiting.
    template <class Report>
    void publish_all(const std::stop_token& stop, Report report) {
        const auto finish = [](FrameQueue* queue) {
            queue->close();
            while (queue->publish_next()) {
            }
        };
        const std::unique_ptr<FrameQueue, decltype(finish)> finisher(this, finish);
        const std::stop_callback closer(stop, [this] { close(); });
        while (const std::optional<Outcome> outcome = publish_next()) {
            report(*outcome);
        }
    }

    /// One step of `publish_all`, for a host that has a loop of its own. It is then up to each side
    /// to `close` or `abort` however it leaves, or the other may wait for ever.
    ///
    /// Waits for a frame and publishes it. Gives nothing once the queue has been aborted, or closed
    /// and emptied and the backlog of events delivered. If that delivery fails, there is first one
    /// more outcome, which is `Failed` and names no frame.
    [[nodiscard]] std::optional<Outcome> publish_next() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !waiting_.empty() || state_ != State::Open; });
        if (waiting_.empty()) {
            const bool backlog_is_due = std::exchange(state_, State::Ended) == State::Closing;
            lock.unlock();
            return backlog_is_due ? deliver_backlog() : std::nullopt;
        }
        const Frame frame = waiting_.pop();
        consuming_ = &frame.snapshot;
        lock.unlock();
        changed_.notify_all();

        const auto deliver = [&](const auto&... payloads) {
            return publisher_.deliver(frame.snapshot, payloads..., detail::Eligible::AnyLaterFrame,
                                      frame.input);
        };
        Outcome outcome = std::apply(deliver, frame.payloads);
        const std::lock_guard relock(mutex_);
        consuming_ = nullptr;
        return outcome;
    }

    /// Changes the policy for every later push, and for one that is waiting.
    void set_policy(QueuePolicy policy) {
        const std::lock_guard lock(mutex_);
        policy_ = policy;
        changed_.notify_all();
    }

    /// Takes no more frames. The publishing thread finishes those that wait, then the events.
    void close() {
        const std::lock_guard lock(mutex_);
        state_ = std::max(state_, State::Closing);
        changed_.notify_all();
    }

    /// Releases the frames that wait, wakes both sides, and does as `Publisher::abort`. It does not
    /// wait for a consumer that is running.
    [[nodiscard]] auto abort() {
        detail::Fifo<Frame> released;
        const std::lock_guard lock(mutex_);
        state_ = State::Ended;
        std::swap(released, waiting_);
        publisher_.gate_.count(&RunFigures::cancelled, released.size());
        changed_.notify_all();
        return publisher_.abort();
    }

    /// How many frames are waiting, not counting one that is being consumed.
    [[nodiscard]] std::size_t waiting() const {
        const std::lock_guard lock(mutex_);
        return waiting_.size();
    }

    /// Adds the frames that are waiting or being consumed to the meter.
    void measure(MemoryMeter& meter) const {
        const std::lock_guard lock(mutex_);
        for (std::size_t index = 0; index < waiting_.size(); ++index) {
            meter.add(waiting_[index].snapshot);
        }
        if (consuming_ != nullptr) {
            meter.add(*consuming_);
        }
    }

private:
    enum class State : std::uint8_t { Open, Closing, Ended };

    struct Frame {
        Snapshot snapshot;
        std::tuple<typename Consumers::Payload...> payloads;
        InputTime input;
    };

    [[nodiscard]] bool full() const { return waiting_.size() >= capacity_; }

    std::optional<Outcome> deliver_backlog() {
        Result<> delivered = publisher_.close();
        if (delivered) {
            return std::nullopt;
        }
        return Outcome{.end = FrameEnd::Failed, .error = std::move(delivered.error())};
    }

    Publisher<Consumers...>& publisher_;
    const std::size_t capacity_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    detail::Fifo<Frame> waiting_;
    const Snapshot* consuming_ = nullptr;
    QueuePolicy policy_;
    State state_ = State::Open;
};

} // namespace stillframe
