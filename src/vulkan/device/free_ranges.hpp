#pragma once

#include <cstddef>
#include <map>
#include <memory_resource>
#include <optional>
#include <set>
#include <utility>

namespace stillframe::vulkan {

/// The unused parts of one block. It gives the smallest that fits, and joins neighbours again.
class FreeRanges {
public:
    explicit FreeRanges(std::size_t size) : size_(size) { insert(0, size); }

    /// The offset of a range that is now in use, if there was room.
    [[nodiscard]] std::optional<std::size_t> take(std::size_t size, std::size_t alignment);
    void give_back(std::size_t offset, std::size_t size);

    [[nodiscard]] bool all_free() const { return by_size_.contains({size_, 0}); }

private:
    void insert(std::size_t offset, std::size_t size);
    void erase(std::size_t offset, std::size_t size);

    std::size_t size_;
    /// It keeps the nodes that are let go, so a steady frame takes none from the heap.
    std::pmr::unsynchronized_pool_resource nodes_;
    std::pmr::map<std::size_t, std::size_t> by_offset_{&nodes_};
    std::pmr::set<std::pair<std::size_t, std::size_t>> by_size_{&nodes_};
};

} // namespace stillframe::vulkan
