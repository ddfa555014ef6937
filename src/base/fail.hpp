#pragma once

#include <stillframe/base/error.hpp>

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

namespace stillframe {

using Failure = tl::unexpected<Error>;

/// A user's name for something, in quotes and with its control codes escaped, for a message.
[[nodiscard]] std::string in_quotes(std::string_view name);

/// An error that any `Result` can be made from. It stays out of line, to keep its callers small.
template <class... Args>
[[nodiscard, gnu::noinline]] Failure fail(ErrorCode code, fmt::format_string<Args...> text,
                                          Args&&... args) {
    return Failure(Error{code, fmt::format(text, std::forward<Args>(args)...)});
}

/// The same error, with the place where it happened in front.
template <class... Args>
[[nodiscard]] Failure fail_in(const Error& error, fmt::format_string<Args...> place,
                              Args&&... args) {
    return fail(error.code, "{}: {}", fmt::format(place, std::forward<Args>(args)...),
                error.message);
}

} // namespace stillframe
