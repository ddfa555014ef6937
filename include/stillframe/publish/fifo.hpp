#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace stillframe::detail {

/// First in, first out. Unlike `std::deque` it stops allocating once it has been as full as it
/// gets.
template <class T>
class Fifo {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] const T& operator[](std::size_t index) const { return *cells_[cell(index)]; }

    void push(T value) {
        if (size_ == cells_.size()) {
            std::rotate(cells_.begin(), cells_.begin() + static_cast<std::ptrdiff_t>(head_),
                        cells_.end());
            head_ = 0;
            cells_.resize(2 * size_ + 1);
        }
        cells_[cell(size_)].emplace(std::move(value));
        ++size_;
    }

    [[nodiscard]] T pop() {
        T value = std::move(*cells_[head_]);
        cells_[head_].reset();
        head_ = cell(1);
        --size_;
        return value;
    }

private:
    [[nodiscard]] std::size_t cell(std::size_t index) const {
        return (head_ + index) % cells_.size();
    }

    std::vector<std::optional<T>> cells_;
    std::size_t head_ = 0;
    std::size_t size_ = 0;
};

} // namespace stillframe::detail
