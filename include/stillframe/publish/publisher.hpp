#pragma once

#include <stillframe/publish/delivery.hpp>
#include <stillframe/publish/guarded.hpp>

#include <tuple>
#include <utility>

namespace stillframe {

template <Consumer... Consumers>
class FrameQueue;

/// The one point at which a producer's frames reach all of their consumers.
///
///     Publisher publisher(preparer.id(), picture, footsteps);
///     Outcome outcome = publisher.publish(snapshot, window.binding(), footsteps.mark());
///
/// Every payload is preflighted first, and one failure cancels the frame for all. Then the
/// consumers run in the order given here, with the frame's eligibility checked before each and
/// after the last. A consumer that has run is not undone, and no frame is tried twice.
///
/// The consumers are borrowed. `publish` and `close` belong to one thread at a time. The other
/// calls are safe on any thread, and from inside a consumer.
template <Consumer... Consumers>
class Publisher {
    static_assert(sizeof...(Consumers) > 0, "a publisher needs a consumer");

public:
    /// Publishes the frames of `producer`, which is a `Preparer::id`. The consumers must outlive
    /// it.
    explicit Publisher(ProducerId producer, Consumers&... consumers)
        : gate_(producer), consumers_(consumers...) {}

    /// Publishes on this thread, with one payload for each consumer. Only the producer's current
    /// frame is eligible: the newest that this publisher has been shown. To let consumers run
    /// behind, use a `FrameQueue`.
    Outcome publish(const Snapshot& snapshot, const typename Consumers::Payload&... payloads,
                    InputTime input = {}) {
        if (const Result<> admitted = gate_.admit(snapshot.id()); !admitted) {
            return gate_.refuse(snapshot.id(), admitted.error());
        }
        return deliver(snapshot, payloads..., detail::Eligible::CurrentFrame, input);
    }

    /// Announces a frame that has been prepared but not yet published. Older frames are then
    /// cancelled.
    void set_current(const FrameId& frame) { gate_.set_current(frame); }
    /// Cancels the frames of every other scene. Publishing a frame of a newer scene does this by
    /// itself, so call it only to stop the old frames at once, or to go back to an earlier scene.
    void set_scene(SceneGeneration scene) { gate_.set_scene(scene); }
    /// Cancels a frame. No consumer that has yet to start will see it.
    void cancel(const FrameId& frame) { gate_.cancel(frame); }

    /// Ends publication, and delivers the events that are still waiting. An error names each whose
    /// handler failed.
    [[nodiscard]] Result<> close() {
        gate_.close();
        Result<> all;
        const auto deliver_backlog = [&]<class C>(C& consumer) {
            if constexpr (BackloggedConsumer<C>) {
                detail::append_error(all,
                                     detail::guarded([&] { return consumer.deliver_backlog(); }));
            }
        };
        std::apply([&](auto&... each) { (deliver_backlog(each), ...); }, consumers_);
        return all;
    }

    /// Ends publication, cancels the frame in progress, and returns the events that were not
    /// delivered: a tuple with one vector for each `OrderedEvents` among the consumers.
    [[nodiscard]] auto abort() {
        gate_.close();
        const auto take_backlog = []<class C>(C& consumer) {
            if constexpr (BackloggedConsumer<C>) {
                return std::make_tuple(consumer.take_backlog());
            } else {
                return std::tuple<>();
            }
        };
        return std::apply([&](auto&... each) { return std::tuple_cat(take_backlog(each)...); },
                          consumers_);
    }

    /// How its frames have ended so far, and how long they took.
    [[nodiscard]] RunFigures figures() const { return gate_.figures(); }

private:
    friend class FrameQueue<Consumers...>;

    Outcome deliver(const Snapshot& snapshot, const typename Consumers::Payload&... payloads,
                    detail::Eligible eligible, InputTime input) {
        const auto to = [&](Consumers&... consumers) {
            detail::TypedDelivery<Consumers...> delivery(
                snapshot, detail::Handover<Consumers>(consumers, payloads)...);
            return gate_.publish(snapshot.id(), delivery, eligible, input);
        };
        return std::apply(to, consumers_);
    }

    detail::FrameGate gate_;
    std::tuple<Consumers&...> consumers_;
};

} // namespace stillframe
