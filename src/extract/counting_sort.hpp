#pragma once

#include "base/reused_array.hpp"
#include "extract/kernels.hpp"

#include <span>
#include <vector>

namespace stillframe {

/// Sorts a list of instances by bucket, stably, at a cost that follows the list and not the scene.
class CountingSort {
public:
    explicit CountingSort(ArrayLedger& ledger) : ranks_(ledger) {}

    /// Returns the buckets that hold any of them, in rising order. All are below `limit`.
    [[nodiscard]] std::span<const Bucket> count(std::span<const std::uint32_t> instances,
                                                const Bucket* bucket_of, std::size_t limit);
    [[nodiscard]] std::uint32_t count_of(Bucket bucket) const { return tallies_[bucket.bits]; }
    /// Says where a bucket's instances start, in place of its count.
    void start_at(Bucket bucket, std::uint32_t place) { tallies_[bucket.bits] = place; }
    /// For the list that was counted, once each of its buckets has a start.
    void place(std::span<const std::uint32_t> instances, const Bucket* bucket_of,
               std::uint32_t* sorted) const;

private:
    void scan_for_occupied();
    void mark_occupied(std::span<const std::uint32_t> instances, const Bucket* bucket_of);

    std::vector<std::uint32_t> tallies_; ///< By bucket. Zero, but for the occupied ones.
    std::vector<std::uint64_t> marks_;   ///< A bit for each bucket. Zero between counts.
    std::vector<Bucket> room_;           ///< For every bucket, and one to spare.
    std::span<const Bucket> occupied_;
    ReusedArray<std::uint32_t> ranks_; ///< Of each instance of the list, within its bucket.
};

} // namespace stillframe
