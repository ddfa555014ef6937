#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/feedback/ticket.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace stillframe {

/// Implement this to tell a coordinator which objects and views exist now, and their revisions.
class Revisions {
public:
    virtual ~Revisions() = default;

    /// The object's current revision, or nothing if it is gone.
    [[nodiscard]] virtual std::optional<std::uint64_t> of_object(std::uint64_t id) const = 0;
    /// The view's current revision, or nothing if it is gone.
    [[nodiscard]] virtual std::optional<std::uint64_t> of_view(std::uint64_t id) const = 0;
};

/// The size of a coordinator's pool of tickets, and how much evidence it needs.
struct OcclusionLimits {
    /// A result is good for this many frames after the one that asked for it.
    std::uint32_t window = 3;
    /// The pool holds this many tickets for each frame of the window, and one frame more.
    std::uint32_t queries_per_frame = 256;
    /// How many valid results in a row must count no samples before an object is hidden.
    std::uint32_t zeros_to_hide = 2;
};

/// Decides what late occlusion results may hide. It knows objects, views and queries only as
/// numbers, so it serves any graphics API. Use it from one thread at a time.
class OcclusionCoordinator {
public:
    /// Starts with every object visible.
    explicit OcclusionCoordinator(const OcclusionLimits& limits = {});
    OcclusionCoordinator(OcclusionCoordinator&&) noexcept;
    OcclusionCoordinator& operator=(OcclusionCoordinator&&) noexcept;
    ~OcclusionCoordinator();

    /// Changes the limits. Tickets in flight stay good. Allocates only if the pool must grow.
    void set_limits(const OcclusionLimits& limits);

    /// Call this at the start of each frame. It forgets results that are now too old, and fails if
    /// `frame` is less than before.
    [[nodiscard]] Result<> begin_frame(std::uint64_t frame);

    /// Makes a ticket for a query in this frame. Fails if the view or the object is gone. If the
    /// pool is full, the oldest ticket in flight becomes stale.
    [[nodiscard]] Result<OcclusionTicket> issue(std::uint64_t view, std::uint64_t object,
                                                const Revisions& now);

    /// Reports how many samples a query counted. The result is applied only if its object and view
    /// still have the ticket's revisions, and it is not too old.
    OcclusionOutcome complete(const OcclusionTicket& ticket, std::uint64_t samples,
                              const Revisions& now);

    /// Frees the ticket of a query that will never run.
    void give_back(const OcclusionTicket& ticket);

    /// Voids every ticket and all evidence: for a lost device, or a replaced scene.
    void invalidate();

    /// Whether recent results show that revision of the object to be hidden from that revision of
    /// the view. In any doubt, it is false.
    [[nodiscard]] bool hidden(Revised view, Revised object) const;

    /// What has become of all the tickets so far.
    [[nodiscard]] const OcclusionCounts& counts() const;
    /// How many tickets have been issued, and not yet completed or given back.
    [[nodiscard]] std::size_t tickets_in_flight() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stillframe
