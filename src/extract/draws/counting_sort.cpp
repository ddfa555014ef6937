#include "extract/draws/counting_sort.hpp"

#include "base/find_then_use.hpp"
#include "base/prefetch.hpp"

namespace stillframe {

std::span<const CountingSort::Bucket>
CountingSort::sort(const EntryList& list, const DrawOrder& order, std::uint32_t* sorted) {
    // Nothing allocates after these, so the tallies are always left at zero.
    const std::span drawn = order.drawn();
    const std::size_t additions = list.keys.size() + list.runs.size();
    tallies_.resize(order.ranks().size());
    marks_.reserve(drawn.size());
    occupied_.resize(std::min(drawn.size(), additions) + 1);
    places_.resize(list.keys.size());
    run_places_.resize(list.runs.size());

    count(list);
    if (drawn.size() <= 2 * additions) {
        scan_for_occupied(order);
    } else {
        mark_occupied(list, order);
    }

    std::uint32_t* starts = tallies_.data();
    std::uint32_t start = 0;
    for (const auto [rank, count] : occupied_) {
        starts[drawn[rank].key] = std::exchange(start, start + count);
    }
    const DrawKey* keys = list.keys.data();
    for (std::size_t i = 0; i < places_.size(); ++i) {
        places_[i] += starts[keys[i]];
    }
    sort_alike(list.entries, sorted);
    for (std::size_t i = 0; i < list.runs.size(); ++i) {
        const EntryList::Run run = list.runs[i];
        std::transform(run.order, run.order + run.length, sorted + starts[run.key] + run_places_[i],
                       [&](std::uint8_t element) { return run.first_entry + element; });
    }
    for (const Bucket bucket : occupied_) {
        starts[drawn[bucket.rank].key] = 0;
    }
    return occupied_;
}

void CountingSort::sort_alike(std::span<const std::uint32_t> values, std::uint32_t* sorted) const {
    // Stores that are scattered over cold memory would wait for its lines one at a time.
    prefetch_all(std::span(sorted, values.size()));
    const std::uint32_t* places = places_.data();
    find_then_use<8>(
        values.size(), [=](std::size_t i) { return places[i]; },
        [=](std::size_t i, std::uint32_t place) { sorted[place] = values[i]; });
}

void CountingSort::count(const EntryList& list) {
    std::uint32_t* tallies = tallies_.data();
    std::size_t counted = 0;
    const auto count_singles = [&](std::size_t end) {
        const DrawKey* keys = list.keys.data() + counted;
        std::uint32_t* places = places_.data() + counted;
        find_then_use<8>(
            end - counted, [=](std::size_t i) { return keys[i]; },
            [=](std::size_t i, DrawKey key) { places[i] = tallies[key]++; });
        counted = end;
    };
    for (std::size_t i = 0; i < list.runs.size(); ++i) {
        const EntryList::Run& run = list.runs[i];
        if (run.singles_before != counted) {
            count_singles(run.singles_before);
        }
        run_places_[i] = std::exchange(tallies[run.key], tallies[run.key] + run.length);
    }
    count_singles(list.keys.size());
}

void CountingSort::scan_for_occupied(const DrawOrder& order) {
    const std::span drawn = order.drawn();
    const std::uint32_t* tallies = tallies_.data();
    Bucket* next = occupied_.data();
    find_then_use<8>(
        drawn.size(), [=](std::size_t rank) { return tallies[drawn[rank].key]; },
        [&](std::size_t rank, std::uint32_t tally) {
            *next = {static_cast<std::uint32_t>(rank), tally};
            next += tally != 0 ? 1 : 0;
        });
    occupied_.resize(next - occupied_.data());
}

void CountingSort::mark_occupied(const EntryList& list, const DrawOrder& order) {
    const std::span ranks = order.ranks();
    find_then_use<8>(
        list.keys.size(), [&](std::size_t i) { return ranks[list.keys[i]]; },
        [&](std::size_t, std::uint32_t rank) { marks_.add(rank); });
    for (const EntryList::Run& run : list.runs) {
        marks_.add(ranks[run.key]);
    }
    Bucket* next = occupied_.data();
    for (std::uint32_t word = 0; word * 64 < order.drawn().size(); ++word) {
        for (const std::uint32_t bit : EachLane(std::exchange(marks_.words[word], 0))) {
            *next++ = {word * 64 + bit, tallies_[order.drawn()[word * 64 + bit].key]};
        }
    }
    occupied_.resize(next - occupied_.data());
}

} // namespace stillframe
