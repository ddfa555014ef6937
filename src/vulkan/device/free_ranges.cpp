#include "vulkan/device/free_ranges.hpp"

namespace stillframe::vulkan {

std::optional<std::size_t> FreeRanges::take(std::size_t size, std::size_t alignment) {
    for (auto range = by_size_.lower_bound({size, 0}); range != by_size_.end(); ++range) {
        const auto [room, start] = *range;
        const std::size_t gap = (alignment - start % alignment) % alignment;
        if (gap + size <= room) {
            erase(start, room);
            insert(start, gap);
            insert(start + gap + size, room - gap - size);
            return start + gap;
        }
    }
    return std::nullopt;
}

void FreeRanges::give_back(std::size_t offset, std::size_t size) {
    if (const auto after = by_offset_.find(offset + size); after != by_offset_.end()) {
        size += after->second;
        erase(after->first, after->second);
    }
    if (const auto next = by_offset_.lower_bound(offset); next != by_offset_.begin()) {
        const auto [start, length] = *std::prev(next);
        if (start + length == offset) {
            erase(start, length);
            offset = start;
            size += length;
        }
    }
    insert(offset, size);
}

void FreeRanges::insert(std::size_t offset, std::size_t size) {
    if (size != 0) {
        by_offset_.emplace(offset, size);
        by_size_.emplace(size, offset);
    }
}

void FreeRanges::erase(std::size_t offset, std::size_t size) {
    by_offset_.erase(offset);
    by_size_.erase({size, offset});
}

} // namespace stillframe::vulkan
