#include "base/fail.hpp"

namespace stillframe {

Failure format_failure(ErrorCode code, fmt::string_view text, fmt::format_args args) {
    return Failure(Error{code, fmt::vformat(text, args)});
}

} // namespace stillframe
