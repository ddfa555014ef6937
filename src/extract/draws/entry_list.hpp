#pragma once

#include "extract/draws/draw_order.hpp"

namespace stillframe {

/// The entries of one list of draws, with their keys, in the order that they were added.
struct EntryList {
    /// Entries of one cluster that have the same key.
    struct Run {
        DrawKey key;
        std::uint32_t length;
        std::uint32_t first_entry;
        std::uint32_t singles_before; ///< How many were added before it.
        const std::uint8_t* order;
    };

    explicit EntryList(ArrayLedger& ledger) : keys(ledger), entries(ledger), runs(ledger) {}

    ReusedArray<DrawKey> keys;
    ReusedArray<std::uint32_t> entries;
    ReusedArray<Run> runs;
    std::size_t entries_in_runs = 0;

    void clear();
    [[nodiscard]] std::size_t size() const { return entries.size() + entries_in_runs; }

    /// Adds the instances of these items: as runs, if they are all of a cluster that has few keys
    /// and has kept them lately. Sorting gives the same either way.
    void add(Cluster& cluster, const WideLanes& lanes, std::uint64_t frame);
    void add_singly(const Cluster& cluster, const WideLanes& lanes);
};

} // namespace stillframe
