#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/frame/snapshot.hpp>

#include <concepts>
#include <utility>

namespace stillframe {

/// The payload of a consumer that needs only the snapshot.
struct NoPayload {};

namespace detail {
/// What a consumer's preflight holds for it, or void.
template <class C>
using Held = typename decltype(std::declval<const C&>().preflight(
    std::declval<const Snapshot&>(), std::declval<const typename C::Payload&>()))::value_type;
} // namespace detail

/// Something that frames are published to: the picture, the sound, the UI.
///
///     struct Minimap {
///         using Payload = TargetBinding;
///         Result<std::shared_ptr<Image>> preflight(const Snapshot&, const Payload&) const;
///         Result<> consume(const Snapshot&, const Payload&, std::shared_ptr<Image>& held);
///     };
///
/// `Payload` is what a frame carries for this consumer alone. It may cross to another thread, so
/// all that it refers to must be owned or immutable.
///
/// `preflight` checks all that could refuse the frame, with no side effect. What it returns is held
/// until every consumer has finished, and is lent to `consume`. If it returns `Result<>`, then
/// `consume` has no third parameter. Both are called on the publishing thread.
template <class C>
concept Consumer = std::movable<typename C::Payload> &&
    (requires(C& consumer, const Snapshot& frame, const typename C::Payload& payload) {
        requires std::same_as<detail::Held<C>, void>;
        { consumer.consume(frame, payload) } -> std::same_as<Result<>>;
    } || requires(C& consumer, const Snapshot& frame, const typename C::Payload& payload,
                  detail::Held<C>& held) {
        { consumer.consume(frame, payload, held) } -> std::same_as<Result<>>;
    });

/// A consumer that may be owed something when the frames stop, as `OrderedEvents` is.
template <class C>
concept BackloggedConsumer = Consumer<C> && requires(C& consumer) {
    { consumer.deliver_backlog() } -> std::same_as<Result<>>;
    consumer.take_backlog();
};

} // namespace stillframe
