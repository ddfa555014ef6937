#include "extract/counting_sort.hpp"

#include "base/find_then_use.hpp"

namespace stillframe {

std::span<const Bucket> CountingSort::count(std::span<const std::uint32_t> instances,
                                            const Bucket* bucket_of, std::size_t limit) {
    if (occupied_.size() > tallies_.size() / 16) {
        std::ranges::fill(tallies_, 0);
    } else {
        for (const Bucket bucket : occupied_) {
            tallies_[bucket.bits] = 0;
        }
    }
    occupied_ = {};
    tallies_.resize(limit);
    room_.resize(limit + 1);
    ranks_.resize(instances.size());

    std::uint32_t* tallies = tallies_.data();
    std::uint32_t* ranks = ranks_.data();
    find_then_use<8>(
        instances.size(), [=](std::size_t i) { return bucket_of[instances[i]].bits; },
        [=](std::size_t i, std::uint32_t bucket) { ranks[i] = tallies[bucket]++; });

    if (limit <= 2 * instances.size()) {
        scan_for_occupied();
    } else {
        mark_occupied(instances, bucket_of);
    }
    return occupied_;
}

void CountingSort::scan_for_occupied() {
    const std::span tallies = tallies_;
    Bucket* next = room_.data();
    find_then_use<8>(
        tallies.size(), [=](std::size_t bucket) { return tallies[bucket]; },
        [&](std::size_t bucket, std::uint32_t tally) {
            *next = {static_cast<std::uint32_t>(bucket)};
            next += tally != 0 ? 1 : 0;
        });
    occupied_ = {room_.data(), next};
}

void CountingSort::mark_occupied(std::span<const std::uint32_t> instances,
                                 const Bucket* bucket_of) {
    marks_.resize(tallies_.size() / 64 + 1);
    const std::span marks = marks_;
    find_then_use<8>(
        instances.size(), [=](std::size_t i) { return bucket_of[instances[i]].bits; },
        [=](std::size_t, std::uint32_t bucket) { marks[bucket / 64] |= lane_bit(bucket % 64); });
    Bucket* next = room_.data();
    for (std::uint32_t word = 0; word < marks.size(); ++word) {
        for (const std::uint32_t bit : EachLane(std::exchange(marks[word], 0))) {
            *next++ = {word * 64 + bit};
        }
    }
    occupied_ = {room_.data(), next};
}

void CountingSort::place(std::span<const std::uint32_t> instances, const Bucket* bucket_of,
                         std::uint32_t* sorted) const {
    const std::uint32_t* starts = tallies_.data();
    const std::uint32_t* ranks = ranks_.data();
    find_then_use<8>(
        instances.size(),
        [=](std::size_t i) { return starts[bucket_of[instances[i]].bits] + ranks[i]; },
        [=](std::size_t i, std::uint32_t place) { sorted[place] = instances[i]; });
}

} // namespace stillframe
