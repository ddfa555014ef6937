#include "upload/slots.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::detail {

std::size_t Slot::leased_bytes() const {
    std::size_t bytes = 0;
    for (const Page& page : pages) {
        bytes += page.used;
    }
    return bytes;
}

void Slot::add_reader(Fence fence) {
    // A queue's submissions come in rising order, so the new fence covers the old.
    std::erase_if(readers, [&](Fence reader) { return reader.queue == fence.queue; });
    readers.push_back(fence);
}

void Slot::give_back_overflow(PagePool& pool) {
    for (; pages.size() > 1; pages.pop_back()) {
        pool.give_back(std::move(pages.back()));
    }
}

void Slot::mark_needed(std::uint64_t now) {
    // A spike's page that now serves small overflows must age out as if it lay idle.
    const std::size_t demand = std::max(leased_bytes(), pages.front().size);
    for (Page& page : pages) {
        if (page.size / 4 <= demand) {
            page.last_needed = now;
        }
    }
}

Slots::Slots(const UploadSettings& settings) : settings_(settings) {
    while (order_.size() < settings_.slots) {
        order_.push_back(end());
        slots_.emplace_back();
    }
}

std::size_t Slots::in_flight_bytes() const {
    std::size_t bytes = 0;
    for (const Slot& slot : slots_) {
        for (const Page& page : slot.pages) {
            bytes += slot.is_free() ? 0 : page.size;
        }
    }
    return bytes;
}

std::size_t Slots::count_free() const {
    return std::ranges::count_if(order_,
                                 [&](std::uint32_t slot) { return slots_[slot].is_free(); });
}

std::uint32_t Slots::candidate() {
    for (const std::uint32_t slot : order_) {
        if (slots_[slot].open_users == 0) {
            return slot;
        }
    }
    return add();
}

std::uint32_t Slots::add() {
    if (retired_.empty()) {
        retired_.push_back(end());
        slots_.emplace_back();
    }
    const std::uint32_t slot = retired_.back();
    retired_.pop_back();
    order_.insert(order_.begin(), slot);
    return slot;
}

void Slots::take(std::uint32_t slot, std::uint64_t now) {
    ++slots_[slot].generation;
    ++slots_[slot].open_users;
    const auto place = std::ranges::find(order_, slot);
    std::rotate(place, place + 1, order_.end());
    if (count_free() == 0) {
        last_full_ = now;
    }
}

void Slots::rewind(std::uint32_t slot) {
    const auto place = std::ranges::find(order_, slot);
    std::rotate(order_.begin(), place, place + 1);
}

void Slots::retire(std::uint32_t slot, PagePool& pool) {
    for (Page& page : std::exchange(slots_[slot].pages, {})) {
        pool.destroy(std::move(page));
    }
    std::erase(order_, slot);
    retired_.push_back(slot);
}

void Slots::shrink(PagePool& pool, std::uint64_t now) {
    const auto is_free = [&](std::uint32_t slot) { return slots_[slot].is_free(); };
    // One free slot stays, for the recording that is about to start.
    while (order_.size() > settings_.slots && now - last_full_ > settings_.shrink_after &&
           count_free() > 1) {
        retire(*std::ranges::find_if(order_, is_free), pool);
    }
}

} // namespace stillframe::detail
