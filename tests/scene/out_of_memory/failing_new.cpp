#include "scene/out_of_memory/failing_new.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace stillframe::test {
namespace {

thread_local FailingNew* failing_new = nullptr;

void* allocate_or_null(std::size_t size, std::align_val_t alignment = {}) noexcept {
    if (failing_new != nullptr && failing_new->refuses()) {
        return nullptr;
    }
    const auto step = static_cast<std::size_t>(alignment);
    size = std::max<std::size_t>(size, 1);
    return step == 0 ? std::malloc(size)
                     : std::aligned_alloc(step, (size + step - 1) / step * step);
}

void* allocate(std::size_t size, std::align_val_t alignment = {}) {
    void* memory = allocate_or_null(size, alignment);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

} // namespace

FailingNew::FailingNew(std::size_t allowed, bool keep_failing)
    : allowed_(allowed), keep_failing_(keep_failing) {
    failing_new = this;
}

FailingNew::~FailingNew() {
    failing_new = nullptr;
}

} // namespace stillframe::test

// Every form is replaced, since AddressSanitizer's own do not forward to the plain ones.

void* operator new(std::size_t size) {
    return stillframe::test::allocate(size);
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return stillframe::test::allocate_or_null(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return stillframe::test::allocate(size, alignment);
}
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return stillframe::test::allocate_or_null(size, alignment);
}
void* operator new[](std::size_t size) {
    return stillframe::test::allocate(size);
}
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
    return stillframe::test::allocate_or_null(size);
}
void* operator new[](std::size_t size, std::align_val_t alignment) {
    return stillframe::test::allocate(size, alignment);
}
void* operator new[](std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return stillframe::test::allocate_or_null(size, alignment);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    std::free(memory);
}
void operator delete[](void* memory) noexcept {
    std::free(memory);
}
void operator delete[](void* memory, std::size_t) noexcept {
    std::free(memory);
}
void operator delete[](void* memory, std::align_val_t) noexcept {
    std::free(memory);
}
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept {
    std::free(memory);
}
