#pragma once

#include "base/fail.hpp"

#include <utility>

namespace stillframe::gltf {

/// Why a file cannot be loaded. Nearly every read of a file can fail, so inside the loader that is
/// an exception, and the code reads as the format does. `load` turns it back into a value.
struct Refusal {
    Error error;
};

template <class... Args>
[[noreturn]] void refuse(ErrorCode code, fmt::format_string<Args...> text, Args&&... args) {
    throw Refusal{fail(code, text, std::forward<Args>(args)...).value()};
}

} // namespace stillframe::gltf
