// The engines allocate in different ways, which all end in glibc. So the count is taken there.

#include "heap.hpp"

#include <malloc.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace {

std::atomic<std::size_t> allocations_so_far;

// A locked increment would slow the engines that allocate most.
void* counted(void* block) {
    allocations_so_far.store(allocations_so_far.load(std::memory_order_relaxed) + 1,
                             std::memory_order_relaxed);
    return block;
}

} // namespace

extern "C" {

void* glibc_malloc(std::size_t size) noexcept __asm__("__libc_malloc");
void* glibc_calloc(std::size_t count, std::size_t size) noexcept __asm__("__libc_calloc");
void* glibc_realloc(void* ptr, std::size_t size) noexcept __asm__("__libc_realloc");

void* malloc(std::size_t size) noexcept {
    return counted(glibc_malloc(size));
}

void* calloc(std::size_t nmemb, std::size_t size) noexcept {
    return counted(glibc_calloc(nmemb, size));
}

void* realloc(void* ptr, std::size_t size) noexcept {
    return counted(glibc_realloc(ptr, size));
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return counted(memalign(alignment, size));
}

int posix_memalign(void** memptr, std::size_t alignment, std::size_t size) noexcept {
    *memptr = aligned_alloc(alignment, size);
    return *memptr != nullptr ? 0 : ENOMEM;
}

} // extern "C"

namespace stillframe::bench {

std::size_t heap_bytes() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

std::size_t allocation_count() {
    return allocations_so_far.load(std::memory_order_relaxed);
}

void tidy_heap() {
    malloc_trim(0);
}

} // namespace stillframe::bench
