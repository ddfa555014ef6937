#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace stillframe {

/// Makes sure that a vector can grow to `size` with no allocation. Unlike `reserve`, it keeps
/// growth geometric.
template <class T>
void make_room(std::vector<T>& vector, std::size_t size) {
    if (size > vector.capacity()) [[unlikely]] {
        vector.reserve(std::max(size, 2 * vector.capacity()));
    }
}

/// Items that keep their index for life. A removed item reads as `T{}` until its index is reused.
/// Removing never allocates, and an `add` that throws changes nothing.
template <class T>
class Pool {
public:
    /// After this, that many can be added with no allocation.
    void reserve_more(std::size_t count) {
        if (count > free_.size()) {
            make_room(items_, items_.size() + count);
            free_.reserve(items_.capacity());
        }
    }

    std::uint32_t add(T&& item) {
        reserve_more(1);
        if (free_.empty()) {
            items_.push_back(std::move(item));
            return size() - 1;
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        items_[index] = std::move(item);
        return index;
    }

    void remove(std::uint32_t index) {
        items_[index] = T{};
        free_.push_back(index);
    }

    T& operator[](std::uint32_t index) { return items_[index]; }
    const T& operator[](std::uint32_t index) const { return items_[index]; }
    [[nodiscard]] std::span<const T> items() const { return items_; }
    /// One more than the highest index that has ever been used.
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(items_.size()); }
    [[nodiscard]] std::size_t count() const { return items_.size() - free_.size(); }

private:
    std::vector<T> items_;
    std::vector<std::uint32_t> free_;
};

} // namespace stillframe
