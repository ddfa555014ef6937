#include "base/radix_sort.hpp"

#include "base/find_then_use.hpp"

#include <array>
#include <numeric>

namespace stillframe {

std::span<RadixSort::Element> RadixSort::sort() {
    constexpr unsigned digit_bits = 11;
    constexpr std::uint32_t digit_mask = (1U << digit_bits) - 1;
    constexpr std::size_t too_few_for_tallies = 128;

    const std::size_t count = keys_.size();
    sorted_.resize(count);
    spare_.resize(count);
    Element* from = sorted_.data();
    Element* to = spare_.data();
    std::uint32_t differing = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        from[i] = {keys_[i], i};
        differing |= keys_[i] ^ keys_[0];
    }
    if (count < too_few_for_tallies) {
        std::ranges::sort(sorted_, {},
                          [](Element each) { return std::pair{each.key, each.index}; });
        return sorted_;
    }

    // The keys have been copied, so their room can hold each element's rank within its digit.
    std::uint32_t* ranks = keys_.data();
    for (unsigned shift = 0; shift < 32; shift += digit_bits) {
        if ((differing >> shift & digit_mask) == 0) {
            continue;
        }
        std::array<std::uint32_t, digit_mask + 1> starts{};
        const auto digit_of = [=](std::size_t i) { return from[i].key >> shift & digit_mask; };
        find_then_use<8>(count, digit_of,
                         [&](std::size_t i, std::uint32_t digit) { ranks[i] = starts[digit]++; });
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        find_then_use<8>(
            count, [&](std::size_t i) { return starts[digit_of(i)] + ranks[i]; },
            [=](std::size_t i, std::uint32_t place) { to[place] = from[i]; });
        std::swap(from, to);
    }
    return {from, count};
}

} // namespace stillframe
