#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace stillframe::vulkan {

/// A hash table in one array, for look-ups that every draw makes. Keys are not zero, and values
/// move when it changes.
template <class Value>
class FlatMap {
public:
    [[nodiscard]] Value* find(std::uint64_t key) {
        Slot& slot = slots_[place_of(key)];
        return slot.key == key ? &slot.value : nullptr;
    }
    [[nodiscard]] const Value* find(std::uint64_t key) const {
        const Slot& slot = slots_[place_of(key)];
        return slot.key == key ? &slot.value : nullptr;
    }

    void reserve(std::size_t count) {
        if (2 * count > slots_.size()) {
            for (Slot& slot : std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * count)))) {
                if (slot.key != 0) {
                    slots_[place_of(slot.key)] = std::move(slot);
                }
            }
        }
    }

    /// The key must be new. If it throws, nothing has changed.
    Value& insert(std::uint64_t key, Value value) {
        reserve(count_ + 1);
        ++count_;
        return (slots_[place_of(key)] = {key, std::move(value)}).value;
    }

    /// The key must be there.
    void erase(std::uint64_t key) {
        // Later keys of the run close the gap, unless that would put one before its home.
        std::size_t gap = place_of(key);
        for (std::size_t at = next(gap); slots_[at].key != 0; at = next(at)) {
            if (((at - home_of(slots_[at].key)) & mask()) >= ((at - gap) & mask())) {
                slots_[gap] = std::move(slots_[at]);
                gap = at;
            }
        }
        slots_[gap] = {};
        --count_;
    }

    /// It keeps its room.
    void clear() {
        if (std::exchange(count_, 0) > 0) {
            std::ranges::generate(slots_, [] { return Slot{}; });
        }
    }

    [[nodiscard]] std::size_t size() const { return count_; }

private:
    struct Slot {
        std::uint64_t key = 0;
        Value value{};
    };

    [[nodiscard]] std::size_t mask() const { return slots_.size() - 1; }
    [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & mask(); }
    [[nodiscard]] std::size_t home_of(std::uint64_t key) const {
        return key * 0x9E37'79B9'7F4A'7C15U >> (64 - std::countr_zero(slots_.size()));
    }
    /// The key's slot, or the empty one where it would go.
    [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
        std::size_t at = home_of(key);
        while (slots_[at].key != key && slots_[at].key != 0) {
            at = next(at);
        }
        return at;
    }

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::size_t count_ = 0;
};

} // namespace stillframe::vulkan
