#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace stillframe {

/// Items that keep their index for life. A removed item reads as `T{}` until its index is reused.
template <class T>
class Pool {
public:
    std::uint32_t add(T&& item) {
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

private:
    std::vector<T> items_;
    std::vector<std::uint32_t> free_;
};

} // namespace stillframe
