#pragma once

#include <cstddef>

namespace stillframe::test {

/// Allocations by this thread so far. A test program that asks must list support/allocations.cpp.
[[nodiscard]] std::size_t allocations_so_far();

template <class Work>
[[nodiscard]] std::size_t allocations_during(const Work& work) {
    const std::size_t before = allocations_so_far();
    work();
    return allocations_so_far() - before;
}

} // namespace stillframe::test
