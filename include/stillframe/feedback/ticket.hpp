#pragma once

#include <cstdint>

namespace stillframe {

/// An object or a view, with its revision. Never give the id to another thing: if your handles are
/// reused, pack their generation into it.
struct Revised {
    std::uint64_t id = 0;
    std::uint64_t revision = 0;

    friend constexpr bool operator==(const Revised&, const Revised&) = default;
};

/// Says what an occlusion query was about, so that its result can act on that and nothing else.
/// Only a coordinator makes one. Copy it, carry it beside the query, and bring it back.
class OcclusionTicket {
public:
    /// A ticket that no coordinator knows.
    OcclusionTicket() = default;

    /// Its place in the coordinator's pool. It can index your own pool of queries.
    [[nodiscard]] std::uint32_t slot() const { return slot_; }
    /// Tells this ticket from the others that have had its slot.
    [[nodiscard]] std::uint64_t slot_generation() const { return slot_generation_; }
    /// The frame in which it was issued.
    [[nodiscard]] std::uint64_t frame() const { return frame_; }
    /// The view, with the revision that it had then.
    [[nodiscard]] Revised view() const { return view_; }
    /// The object, with the revision that it had then.
    [[nodiscard]] Revised object() const { return object_; }

private:
    friend class OcclusionCoordinator;

    std::uint64_t issuer_ = 0;
    std::uint64_t slot_generation_ = 0;
    std::uint64_t frame_ = 0;
    Revised view_;
    Revised object_;
    std::uint32_t slot_ = 0xffffffff;
};

/// What became of a result. The rejections are checked in this order, and change no visibility.
enum class OcclusionOutcome : std::uint8_t {
    UnknownSlot, ///< Not this coordinator's ticket, or one that was used before.
    StaleSlot,   ///< A full pool has given its slot to a later ticket.
    StaleObject, ///< The object is gone, or has another revision.
    WrongCamera, ///< The camera is gone, or has another revision.
    TooOld,      ///< It arrived after the window.
    AppliedVisible,
    AppliedOccluded,
};

/// Totals since the coordinator was made.
struct OcclusionCounts {
    std::uint64_t issued = 0;
    std::uint64_t returned = 0; ///< Given back with no result.
    std::uint64_t unknown_slot = 0;
    std::uint64_t stale_slot = 0;
    std::uint64_t stale_object = 0;
    std::uint64_t wrong_camera = 0;
    std::uint64_t too_old = 0;
    std::uint64_t applied_visible = 0;
    std::uint64_t applied_occluded = 0;
};

} // namespace stillframe
