#pragma once

#include "base/shrink_timer.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace stillframe {

/// Counts the memory of a set of `ReusedArray`s, and has them give back what a spike left behind.
/// It must outlive them, and neither it nor they may move.
class ArrayLedger {
public:
    class Member {
    public:
        explicit Member(ArrayLedger& ledger) { ledger.members_.push_back(this); }
        Member(const Member&) = delete;
        Member& operator=(const Member&) = delete;

        [[nodiscard]] virtual std::size_t bytes() const = 0;
        virtual void trim() = 0;

    protected:
        ~Member() = default;
    };

    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = 0;
        for (const Member* member : members_) {
            sum += member->bytes();
        }
        return sum;
    }

    /// Call it once a frame, when no span of any of the arrays is in use.
    void next_frame() {
        if (++frames_ % frames_between_trims == 0) {
            for (Member* member : members_) {
                member->trim();
            }
        }
    }

private:
    static constexpr std::uint32_t frames_between_trims = 32;

    std::vector<Member*> members_;
    std::uint32_t frames_ = 0;
};

/// An array that is filled anew in every frame. Unlike a vector, it does not initialise what it
/// grows into, it leaves room for the next frame to be larger, and it shrinks again by itself.
template <class T>
class ReusedArray final : ArrayLedger::Member {
public:
    explicit ReusedArray(ArrayLedger& ledger) : Member(ledger) {}

    /// New elements hold whatever was there before.
    void resize(std::size_t size) {
        if (size > storage_.size()) [[unlikely]] {
            // Small counts swing the most from one frame to the next, so they get a page to spare.
            reallocate(size + size / 2 + std::max<std::size_t>(4096 / element_bytes, 1));
            shrink_timer_.note_growth();
        }
        peak_ = std::max(peak_, size_);
        size_ = size;
    }
    /// Grows by `count`, and returns the first of the new elements.
    T* extend(std::size_t count) {
        resize(size_ + count);
        return data() + size_ - count;
    }
    T& push_back(T value) { return *extend(1) = std::move(value); }
    /// Grows to `size`, with copies of `value`.
    void fill_to(std::size_t size, const T& value) {
        const std::size_t added = size - size_;
        std::fill_n(extend(added), added, value);
    }
    void assign(std::size_t size, const T& value) {
        resize(size);
        std::fill(begin(), end(), value);
    }
    void assign(std::span<const T> values) {
        clear();
        std::copy(values.begin(), values.end(), extend(values.size()));
    }
    /// Lets go of whatever the elements own.
    void clear() {
        if constexpr (!std::is_trivially_destructible_v<T>) {
            std::fill(begin(), end(), T{});
        }
        resize(0);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    /// The size, as the index type of a snapshot.
    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(size_); }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] T* data() { return storage_.data(); }
    [[nodiscard]] const T* data() const { return storage_.data(); }
    [[nodiscard]] T* begin() { return data(); }
    [[nodiscard]] T* end() { return data() + size_; }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] const T* end() const { return data() + size_; }
    [[nodiscard]] T& back() { return storage_[size_ - 1]; }
    T& operator[](std::size_t index) { return storage_[index]; }
    const T& operator[](std::size_t index) const { return storage_[index]; }

private:
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer.
    static constexpr std::size_t element_bytes = sizeof(T);

    [[nodiscard]] std::size_t bytes() const override { return storage_.size() * element_bytes; }

    void trim() override {
        constexpr std::size_t not_worth_it = 16 << 10;
        const std::size_t needed = std::max(peak_, size_);
        if (shrink_timer_.is_due(storage_.size() > 4 * needed && bytes() > not_worth_it)) {
            reallocate(2 * needed);
        }
        peak_ = 0;
    }

    [[gnu::noinline]] void reallocate(std::size_t capacity) {
        std::vector<T> replacement(capacity);
        std::move(begin(), end(), replacement.begin());
        storage_ = std::move(replacement);
    }

    std::vector<T> storage_;
    std::size_t size_ = 0;
    std::size_t peak_ = 0;
    ShrinkTimer shrink_timer_;
};

template <class... T>
void clear_all(ReusedArray<T>&... arrays) {
    (arrays.clear(), ...);
}

} // namespace stillframe
