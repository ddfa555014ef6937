#pragma once

#include "extract/draws/entry_list.hpp"

namespace stillframe {

/// Sorts a list by rank, stably, at a cost that follows the list and not the scene.
class CountingSort {
public:
    explicit CountingSort(ArrayLedger& ledger)
        : occupied_(ledger), places_(ledger), run_places_(ledger) {}

    /// The entries of one rank.
    struct Bucket {
        std::uint32_t rank;
        std::uint32_t count;
    };

    /// Writes the list's entries to `sorted`, and returns the buckets that they fall into, in
    /// order. The result is good until the next call.
    [[nodiscard]] std::span<const Bucket> sort(const EntryList& list, const DrawOrder& order,
                                               std::uint32_t* sorted);
    /// Sorts values that run parallel to the last list, which had no runs, in the same way.
    void sort_alike(std::span<const std::uint32_t> values, std::uint32_t* sorted) const;

private:
    void count(const EntryList& list);
    void scan_for_occupied(const DrawOrder& order);
    void mark_occupied(const EntryList& list, const DrawOrder& order);

    std::vector<std::uint32_t> tallies_; ///< By key. Zero between sorts.
    BitSet marks_;                       ///< By rank. Empty between sorts.
    ReusedArray<Bucket> occupied_;
    // Where each single and each run goes: first within its bucket, and then in all.
    ReusedArray<std::uint32_t> places_;
    ReusedArray<std::uint32_t> run_places_;
};

} // namespace stillframe
