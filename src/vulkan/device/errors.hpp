#pragma once

// Inside the renderer, failures unwind as exceptions, as Vulkan-Hpp's do. None leaves it.

#include "base/fail.hpp"

#include <type_traits>
#include <utility>

namespace stillframe::vulkan {

struct Thrown {
    Error error;
};

[[noreturn]] inline void raise(const Failure& failure) {
    throw Thrown{failure.value()};
}

template <class T>
T or_raise(Result<T> result) {
    if (!result) {
        throw Thrown{std::move(result.error())};
    }
    if constexpr (!std::is_void_v<T>) {
        return *std::move(result);
    }
}

/// The exception that is being handled.
[[nodiscard]] Failure current_failure();

template <class Work, class T = std::invoke_result_t<const Work&>>
[[nodiscard]] Result<T> attempt(const Work& work) {
    try {
        if constexpr (std::is_void_v<T>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (...) {
        return current_failure();
    }
}

} // namespace stillframe::vulkan
