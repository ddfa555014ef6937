#include "vulkan/resources/version_store.hpp"

#include <algorithm>

namespace stillframe::vulkan {

void VersionStore::find(std::span<Item> items, std::size_t scratch, std::uint64_t fence) {
    constexpr std::size_t slack_items = 8192;
    std::size_t needed = 0;
    std::size_t added = 0;
    missing_ = 0;
    for (Item& item : items) {
        const std::size_t* found = offsets_.find(item.version);
        item.offset = found != nullptr ? *found : absent;
        needed += item.size;
        added += found != nullptr ? 0 : item.size;
        missing_ += found != nullptr ? 0 : 1;
    }

    most_items_ = std::max(most_items_, items.size());
    const bool full = end_ + added + scratch > array_.memory().size() ||
                      offsets_.size() + missing_ > 2 * most_items_ + slack_items;
    // One that would soon be full again is replaced.
    const std::size_t wanted = 2 * (needed + scratch) + slack_;
    const std::size_t least =
        full ? std::max(needed + scratch, std::min(wanted, most_bytes_) / 4 * 3) : 0;
    const bool replaced = array_.fit(least, wanted, fence);
    if (replaced) {
        offsets_ = {};
    }
    if (replaced || full) {
        forget();
        most_items_ = items.size();
        missing_ = items.size();
        for (Item& item : items) {
            item.offset = absent;
        }
    }
    offsets_.reserve(2 * most_items_ + slack_items);
}

void VersionStore::forget() {
    offsets_.clear();
    end_ = 0;
}

std::size_t VersionStore::run_size(std::span<const Item> items, std::size_t most) {
    std::size_t size = 0;
    for (const Item& item : items) {
        if (item.offset == absent) {
            if (size > 0 && size + item.size > most) {
                break;
            }
            size += item.size;
        }
    }
    return size;
}

} // namespace stillframe::vulkan
