#pragma once

#include <stillframe/base/ids.hpp>

#include "base/reused_array.hpp"

#include <bit>

namespace stillframe {

/// Numbers the versions that one frame meets, in the order that it meets them. Its memory grows
/// with how many there are, and a frame like the last allocates nothing.
class VersionTable {
public:
    explicit VersionTable(ArrayLedger& ledger) : versions_(ledger), slots_(ledger) {}

    void clear() {
        const std::size_t expected = versions_.size();
        versions_.clear();
        rehash(expected);
    }

    /// A version that is new gets the next number.
    [[nodiscard]] std::uint32_t number_of(Version version) {
        if (2 * versions_.size() >= slots_.size()) {
            rehash(versions_.size());
        }
        std::uint32_t& slot = slot_of(version);
        if (slot == no_index) {
            slot = versions_.count();
            versions_.push_back(version);
        }
        return slot;
    }

private:
    std::uint32_t& slot_of(Version version) {
        // Versions that were made together are met together, so runs of them share a cache line.
        constexpr std::size_t run = 16;
        const std::size_t mask = slots_.size() - 1;
        const std::uint64_t mixed = version.value / run * 0x9e3779b97f4a7c15;
        std::size_t at = ((mixed >> 32) ^ version.value % run) & mask;
        while (slots_[at] != no_index && versions_[slots_[at]] != version) {
            at = (at + run + 1) & mask;
        }
        return slots_[at];
    }

    void rehash(std::size_t expected) {
        slots_.assign(std::bit_ceil(3 * expected + 64), no_index);
        for (std::uint32_t number = 0; number < versions_.count(); ++number) {
            slot_of(versions_[number]) = number;
        }
    }

    ReusedArray<Version> versions_;
    ReusedArray<std::uint32_t> slots_;
};

} // namespace stillframe
