#pragma once

#include <cstddef>

namespace stillframe::bench {

/// The bytes that the process has from the C allocator, with the allocator's own overhead.
[[nodiscard]] std::size_t heap_bytes();

/// How often any library has asked the C allocator for memory. When threads race it may miss a few.
[[nodiscard]] std::size_t allocation_count();

/// Joins the free blocks, so that the next scene is not scattered through the holes of the last.
void tidy_heap();

} // namespace stillframe::bench
