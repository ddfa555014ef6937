#pragma once

namespace stillframe {

/// Asks for these objects' first cache lines ahead of their use. A batch that does so waits for
/// many misses at once, where one edit at a time would wait for each.
template <class... T>
inline void prefetch([[maybe_unused]] const T&... objects) {
#if defined(__GNUC__)
    (__builtin_prefetch(&objects), ...);
#endif
}

} // namespace stillframe
