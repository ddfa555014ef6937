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

void Slots::fill(Lane lane) {
    while (cursor(lane).order.size() < settings_.slots) {
        cursor(lane).order.push_back(end());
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

std::size_t Slots::count_free(const Cursor& cursor) const {
    return std::ranges::count_if(cursor.order,
                                 [&](std::uint32_t slot) { return slots_[slot].is_free(); });
}

std::uint32_t Slots::candidate(Lane lane) {
    for (const std::uint32_t slot : cursor(lane).order) {
        if (slots_[slot].open_users == 0) {
            return slot;
        }
    }
    return add(lane);
}

std::uint32_t Slots::add(Lane lane) {
    if (retired_.empty()) {
        retired_.push_back(end());
        slots_.emplace_back();
    }
    const std::uint32_t slot = retired_.back();
    retired_.pop_back();
    cursor(lane).order.insert(cursor(lane).order.begin(), slot);
    return slot;
}

void Slots::take(Lane lane, std::uint32_t slot, std::uint64_t now) {
    ++slots_[slot].generation;
    ++slots_[slot].open_users;
    Cursor& moved = cursor(lane);
    const auto place = std::ranges::find(moved.order, slot);
    std::rotate(place, place + 1, moved.order.end());
    if (count_free(moved) == 0) {
        moved.last_full = now;
    }
}

void Slots::rewind(Lane lane, std::uint32_t slot) {
    std::vector<std::uint32_t>& order = cursor(lane).order;
    const auto place = std::ranges::find(order, slot);
    std::rotate(order.begin(), place, place + 1);
}

void Slots::retire(Lane lane, std::uint32_t slot, PagePool& pool) {
    for (Page& page : std::exchange(slots_[slot].pages, {})) {
        pool.destroy(std::move(page));
    }
    std::erase(cursor(lane).order, slot);
    retired_.push_back(slot);
}

void Slots::shrink(PagePool& pool, std::uint64_t now, std::uint32_t spared) {
    const auto can_go = [&](std::uint32_t slot) {
        return slots_[slot].is_free() && slot != spared;
    };
    for (const Lane lane : {Lane::Main, Lane::Palettes}) {
        const Cursor& each = cursor(lane);
        // One free slot stays, for the recording that is about to start.
        while (each.order.size() > settings_.slots &&
               now - each.last_full > settings_.shrink_after && count_free(each) > 1) {
            retire(lane, *std::ranges::find_if(each.order, can_go), pool);
        }
    }
}

} // namespace stillframe::detail
