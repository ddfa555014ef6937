#pragma once

#include <cstddef>
#include <span>

namespace stillframe {

/// Asks for these objects' first cache lines ahead of their use. A batch that does so waits for
/// many misses at once, where one edit at a time would wait for each.
template <class... T>
inline void prefetch([[maybe_unused]] const T&... objects) {
#if defined(__GNUC__)
    (__builtin_prefetch(static_cast<const void*>(&objects)), ...);
    // GCC takes a function that only prefetches to have no effect, and deletes the calls to it.
    asm volatile("");
#endif
}

/// The same for every line of an array or a span.
template <class Items>
inline void prefetch_all(const Items& items) {
    const auto bytes = std::as_bytes(std::span(items));
    for (std::size_t offset = 0; offset < bytes.size(); offset += 64) {
        prefetch(bytes[offset]);
    }
}

} // namespace stillframe
