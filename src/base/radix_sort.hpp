#pragma once

#include "base/reused_array.hpp"

#include <span>

namespace stillframe {

/// Sorts by 32-bit keys, stably, in memory that it keeps.
class RadixSort {
public:
    struct Element {
        std::uint32_t key;
        std::uint32_t index; ///< Where that key was given.
    };

    explicit RadixSort(ArrayLedger& ledger) : keys_(ledger), sorted_(ledger), spare_(ledger) {}

    /// Room for the caller to write that many keys.
    [[nodiscard]] std::span<std::uint32_t> start(std::size_t count) {
        keys_.resize(count);
        return keys_;
    }
    /// In rising order. The result is good until the next call.
    [[nodiscard]] std::span<Element> sort();

private:
    ReusedArray<std::uint32_t> keys_;
    ReusedArray<Element> sorted_;
    ReusedArray<Element> spare_;
};

} // namespace stillframe
