#pragma once

#include <stillframe/publish/consumer.hpp>
#include <stillframe/publish/gate.hpp>

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace stillframe::detail {

/// One consumer's share of one frame.
template <Consumer C>
class Handover {
public:
    Handover(C& consumer, const typename C::Payload& payload)
        : consumer_(consumer), payload_(payload) {}

    Result<> preflight(const Snapshot& snapshot) {
        auto passed = std::as_const(consumer_).preflight(snapshot, payload_);
        if (!passed) {
            return tl::unexpected(std::move(passed.error()));
        }
        if constexpr (holds) {
            held_.emplace(std::move(*passed));
        }
        return {};
    }

    Result<> consume(const Snapshot& snapshot) {
        if constexpr (holds) {
            return consumer_.consume(snapshot, payload_, *held_);
        } else {
            return consumer_.consume(snapshot, payload_);
        }
    }

private:
    static constexpr bool holds = !std::is_void_v<Held<C>>;

    C& consumer_;
    const typename C::Payload& payload_;
    std::optional<std::conditional_t<holds, Held<C>, NoPayload>> held_;
};

/// Lives on the publishing thread's stack, so what the preflights hold goes when publication ends.
template <Consumer... Consumers>
class TypedDelivery final : public Delivery {
public:
    explicit TypedDelivery(const Snapshot& snapshot, Handover<Consumers>... handovers)
        : snapshot_(snapshot), handovers_(std::move(handovers)...) {}

    [[nodiscard]] std::uint32_t consumer_count() const override { return sizeof...(Consumers); }
    Result<> preflight(std::uint32_t consumer) override {
        return visit(consumer, [&](auto& handover) { return handover.preflight(snapshot_); });
    }
    Result<> consume(std::uint32_t consumer) override {
        return visit(consumer, [&](auto& handover) { return handover.consume(snapshot_); });
    }

private:
    template <std::size_t Position = 0, class Step>
    Result<> visit(std::uint32_t consumer, const Step& step) {
        if constexpr (Position + 1 < sizeof...(Consumers)) {
            if (consumer != Position) {
                return visit<Position + 1>(consumer, step);
            }
        }
        return step(std::get<Position>(handovers_));
    }

    const Snapshot& snapshot_;
    std::tuple<Handover<Consumers>...> handovers_;
};

} // namespace stillframe::detail
