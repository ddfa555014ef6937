#pragma once

// Random numbers that depend only on what they are for, so that any frame can be worked out alone.

#include <cstddef>
#include <cstdint>

namespace stillframe::bench {

/// Zero stays zero.
[[nodiscard]] constexpr std::uint32_t scramble(std::uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

/// The `k`th of the eight random numbers of the thing with that key, in [0, 1).
[[nodiscard]] constexpr double uniform(std::uint32_t key, std::uint32_t k) {
    return (scramble(8 * key + k + 1) >> 8) / double{1 << 24};
}

/// The same number, as a whole one below `limit`.
[[nodiscard]] constexpr std::uint32_t one_of(std::size_t limit, std::uint32_t key,
                                             std::uint32_t k) {
    return static_cast<std::uint32_t>(uniform(key, k) * static_cast<double>(limit));
}

} // namespace stillframe::bench
