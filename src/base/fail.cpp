#include "base/fail.hpp"

namespace stillframe {

Failure format_failure(ErrorCode code, fmt::string_view text, fmt::format_args args) {
    return Failure(Error{code, fmt::vformat(text, args)});
}

std::string in_quotes(std::string_view name) {
    return fmt::format("{:?}", name);
}

} // namespace stillframe
