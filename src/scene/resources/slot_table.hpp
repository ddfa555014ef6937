#pragma once

#include <stillframe/base/ids.hpp>

#include "base/pool.hpp"

#include <optional>
#include <vector>

namespace stillframe {

/// Values that the host names by handle and the scene by index. A value lives while either uses it.
/// Only `add` allocates.
template <class Id, class Value>
class SlotTable {
public:
    explicit SlotTable(std::uint32_t first_generation) : first_generation_(first_generation) {}

    /// With one user: the host, or else the caller.
    std::uint32_t add(Value value, bool held_by_host) {
        if (free_.empty()) {
            make_room(slots_, slots_.size() + 1);
            free_.reserve(slots_.capacity());
            free_.push_back(size());
            slots_.push_back({.generation = first_generation_});
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        slots_[index] = {std::move(value), slots_[index].generation, 1, held_by_host};
        return index;
    }

    /// The index that the next `add` will give.
    [[nodiscard]] std::uint32_t next_index() const { return free_.empty() ? size() : free_.back(); }

    void retain(std::uint32_t index) { ++slots_[index].users; }
    void release(std::uint32_t index) {
        if (Slot& slot = slots_[index]; --slot.users == 0) {
            slot = {.generation = slot.generation + 1};
            free_.push_back(index);
        }
    }

    /// Makes the handle stale. If it returns true, the caller must release the host's use.
    [[nodiscard]] bool withdraw(Id id) {
        ++slots_[id.index].generation;
        return std::exchange(slots_[id.index].held_by_host, false);
    }

    [[nodiscard]] bool contains(Id id) const {
        return id.index < size() && slots_[id.index].generation == id.generation &&
               users(id.index) > 0;
    }
    [[nodiscard]] std::uint32_t users(std::uint32_t index) const { return slots_[index].users; }
    [[nodiscard]] Id handle(std::uint32_t index) const { return {index, slots_[index].generation}; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(slots_.size()); }

    Value& operator[](std::uint32_t index) { return *slots_[index].value; }
    const Value& operator[](std::uint32_t index) const { return *slots_[index].value; }

private:
    struct Slot {
        std::optional<Value> value;
        std::uint32_t generation = 0;
        std::uint32_t users = 0;
        bool held_by_host = false;
    };

    std::uint32_t first_generation_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> free_;
};

} // namespace stillframe
