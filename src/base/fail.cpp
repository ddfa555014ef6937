#include "base/fail.hpp"

namespace stillframe {

void detail::throw_error(const Error& error) {
    throw Exception(error);
}

std::string in_quotes(std::string_view name) {
    return fmt::format("{:?}", name);
}

} // namespace stillframe
