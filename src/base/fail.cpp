#include "base/fail.hpp"

#include <stdexcept>

namespace stillframe {

void detail::throw_error(const Error& error) {
    throw std::runtime_error(error.message);
}

std::string in_quotes(std::string_view name) {
    return fmt::format("{:?}", name);
}

} // namespace stillframe
