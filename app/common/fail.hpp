#pragma once

#include <stillframe/base/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace stillframe::app {

using Failure = tl::unexpected<Error>;

/// An error with a formatted message, which any `Result` can be made from.
template <class... Args>
[[nodiscard]] Failure fail(ErrorCode code, fmt::format_string<Args...> text, Args&&... args) {
    return Failure(Error{code, fmt::format(text, std::forward<Args>(args)...)});
}

/// The same error, with the file or option that caused it in front.
template <class... Args>
[[nodiscard]] Failure fail_in(const Error& error, fmt::format_string<Args...> place,
                              Args&&... args) {
    return fail(error.code, "{}: {}", fmt::format(place, std::forward<Args>(args)...),
                error.message);
}

} // namespace stillframe::app
