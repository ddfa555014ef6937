#include "base/fail.hpp"

#include <stdexcept>

namespace stillframe {

Failure format_failure(ErrorCode code, fmt::string_view text, fmt::format_args args) {
    return Failure(Error{code, fmt::vformat(text, args)});
}

void detail::throw_error(const Error& error) {
    throw std::runtime_error(error.message);
}

std::string in_quotes(std::string_view name) {
    return fmt::format("{:?}", name);
}

} // namespace stillframe
