#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/feedback/ticket.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace stillframe {

/// The host's word on what exists now.
class Revisions {
public:
    virtual ~Revisions() = default;

    /// The current revision, or nothing if the thing is gone.
    [[nodiscard]] virtual std::optional<std::uint64_t> of_object(std::uint64_t id) const = 0;
    [[nodiscard]] virtual std::optional<std::uint64_t> of_view(std::uint64_t id) const = 0;
};

struct OcclusionLimits {
    /// A result is good for this many frames after the one that asked for it.
    std::uint32_t window = 3;
    /// The pool holds this many tickets for each frame of the window, and one frame more.
    std::uint32_t queries_per_frame = 256;
    /// How many valid results of no samples, one after another, hide an object.
    std::uint32_t zeros_to_hide = 2;
};

/// Decides what late occlusion results may hide. It knows objects, views and queries only as
/// numbers, so it serves any graphics API. Use it from one thread at a time.
class OcclusionCoordinator {
public:
    explicit OcclusionCoordinator(const OcclusionLimits& limits = {});
    OcclusionCoordinator(OcclusionCoordinator&&) noexcept;
    OcclusionCoordinator& operator=(OcclusionCoordinator&&) noexcept;
    ~OcclusionCoordinator();

    /// Changes the limits. Tickets in flight stay good. Allocates only if the pool must grow.
    void set_limits(const OcclusionLimits& limits);

    /// Moves time on to `frame`, and forgets evidence that has aged out. Fails if time goes back.
    [[nodiscard]] Result<> begin_frame(std::uint64_t frame);

    /// A ticket for a query in this frame. Fails if the view or the object is gone. A full pool
    /// takes the slot of the oldest ticket in flight.
    [[nodiscard]] Result<OcclusionTicket> issue(std::uint64_t view, std::uint64_t object,
                                                const Revisions& now);

    /// Passes a result through the gate, and applies it if it is still about the same things.
    OcclusionOutcome complete(const OcclusionTicket& ticket, std::uint64_t samples,
                              const Revisions& now);

    /// Frees the ticket of a query that will never run.
    void give_back(const OcclusionTicket& ticket);

    /// Voids every ticket and all evidence: for a lost device, or a replaced scene.
    void invalidate();

    /// True only on current evidence about these very revisions. Doubt means visible.
    [[nodiscard]] bool hidden(Revised view, Revised object) const;

    [[nodiscard]] const OcclusionCounts& counts() const;
    [[nodiscard]] std::size_t tickets_in_flight() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stillframe
