#include "feedback/ticket_pool.hpp"

#include <algorithm>

namespace stillframe::detail {
namespace {

constexpr std::uint64_t remembered_generations = 64;
// Limits above this are more likely "no limit" than a promise, so the rest comes as it is used.
constexpr std::size_t most_reserved_tickets = std::size_t{1} << 18;

} // namespace

void TicketPool::grow_to(std::uint64_t capacity) {
    capacity_ = std::clamp<std::uint64_t>(capacity, capacity_, no_index);
    entries_.reserve(std::min(capacity_, most_reserved_tickets));
    free_.reserve(entries_.capacity());
}

TicketPool::Key TicketPool::take(std::uint64_t order) {
    std::uint32_t slot = oldest_;
    if (!free_.empty()) {
        slot = free_.back();
        free_.pop_back();
    } else if (entries_.size() < capacity_) {
        slot = static_cast<std::uint32_t>(entries_.size());
        entries_.emplace_back();
    } else {
        unlink(slot);
    }
    link_newest(slot);

    Entry& entry = entries_[slot];
    ++entry.generation;
    if (entry.unredeemed >> (remembered_generations - 1) != 0) {
        entry.forgotten = entry.generation - remembered_generations;
    }
    entry.unredeemed = entry.unredeemed << 1U | 1U;
    entry.order = order;
    return {slot, entry.generation};
}

TicketPool::Standing TicketPool::redeem(Key key) {
    Entry& entry = entries_[key.slot];
    const std::uint64_t age = entry.generation - key.generation;
    if (age >= remembered_generations) {
        return key.generation <= entry.forgotten ? Standing::Overwritten : Standing::Unknown;
    }
    const std::uint64_t bit = std::uint64_t{1} << age;
    if ((entry.unredeemed & bit) == 0) {
        return Standing::Unknown;
    }
    entry.unredeemed &= ~bit;
    if (age > 0) {
        return Standing::Overwritten;
    }
    unlink(key.slot);
    free_.push_back(key.slot);
    return Standing::InFlight;
}

void TicketPool::free_all() {
    while (oldest_ != no_index) {
        redeem({oldest_, entries_[oldest_].generation});
    }
}

void TicketPool::link_newest(std::uint32_t slot) {
    entries_[slot].older = newest_;
    entries_[slot].newer = no_index;
    (newest_ == no_index ? oldest_ : entries_[newest_].newer) = slot;
    newest_ = slot;
}

void TicketPool::unlink(std::uint32_t slot) {
    const Entry& entry = entries_[slot];
    (entry.older == no_index ? oldest_ : entries_[entry.older].newer) = entry.newer;
    (entry.newer == no_index ? newest_ : entries_[entry.newer].older) = entry.older;
}

} // namespace stillframe::detail
