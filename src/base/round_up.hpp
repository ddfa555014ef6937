#pragma once

#include <concepts>
#include <type_traits>

namespace stillframe {

/// To a multiple of `step`, which need not be a power of two.
template <std::unsigned_integral T>
[[nodiscard]] constexpr T round_up(T value, std::type_identity_t<T> step) {
    return (value + step - 1) / step * step;
}

} // namespace stillframe
