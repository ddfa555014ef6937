#pragma once

#include <stillframe/base/ids.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace stillframe::detail {

/// The slots of occlusion tickets: which are in flight, in what order, and what became of the rest.
class TicketPool {
public:
    struct Key {
        std::uint32_t slot = no_index;
        std::uint64_t generation = 0;
    };

    enum class Standing : std::uint8_t { InFlight, Overwritten, Unknown };

    /// The pool never shrinks, since that would take the slots of tickets in flight.
    void grow_to(std::uint64_t capacity);

    /// A free slot, or else that of the oldest ticket in flight.
    [[nodiscard]] Key take(std::uint64_t order);
    /// Ends a ticket, and says how it stood. From then on it is `Unknown`.
    Standing redeem(Key key);
    /// Frees every slot. Generations go on rising.
    void free_all();

    /// What `take` was given for the slot's latest ticket.
    [[nodiscard]] std::uint64_t order_of(std::uint32_t slot) const { return entries_[slot].order; }
    [[nodiscard]] std::size_t in_flight() const { return entries_.size() - free_.size(); }
    [[nodiscard]] std::size_t reserved() const { return entries_.capacity(); }

private:
    struct Entry {
        std::uint64_t generation = 0;
        std::uint64_t order = 0;
        /// Bit n says that the ticket of `generation - n` has yet to come back. This is what tells
        /// an overwritten ticket from one that was used before.
        std::uint64_t unredeemed = 0;
        /// The latest generation whose bit was still set when it was shifted out.
        std::uint64_t forgotten = 0;
        std::uint32_t older = no_index;
        std::uint32_t newer = no_index;
    };

    void link_newest(std::uint32_t slot);
    void unlink(std::uint32_t slot);

    std::vector<Entry> entries_;
    std::vector<std::uint32_t> free_;
    std::size_t capacity_ = 1;
    std::uint32_t oldest_ = no_index;
    std::uint32_t newest_ = no_index;
};

} // namespace stillframe::detail
