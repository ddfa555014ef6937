#pragma once

#include <array>
#include <cstddef>

namespace stillframe {

/// Calls `use(i, find(i))` for each `i` below `count` in turn, but makes `Several` finds before
/// their uses. So a use must not change what a later find gives.
///
/// It is for loops that look up where to store. Where speculative store bypass is disabled, as on
/// many virtual machines, no load starts until every earlier store has its address, and the plain
/// loop makes its look-ups one at a time.
template <std::size_t Several, class Find, class Use>
[[gnu::always_inline]] inline void find_then_use(std::size_t count, const Find& find,
                                                 const Use& use) {
    std::size_t first = 0;
    for (; first + Several <= count; first += Several) {
        std::array<decltype(find(0)), Several> found;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < Several; ++i) {
            found[i] = find(first + i);
        }
#pragma GCC unroll 8
        for (std::size_t i = 0; i < Several; ++i) {
            use(first + i, found[i]);
        }
    }
    for (; first < count; ++first) {
        use(first, find(first));
    }
}

} // namespace stillframe
