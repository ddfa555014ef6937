#pragma once

#include "scene/out_of_memory/village.hpp"

#include <functional>

namespace stillframe::test {

/// One call of the library, with its arguments made already, so that only the library allocates.
using Attempt = std::function<Result<>()>;

struct Call {
    std::string name;
    std::function<Attempt(Village&)> set_up;
};

/// Every editing call, on each kind of object that it treats differently, and `prepare`.
[[nodiscard]] std::vector<Call> every_call();

} // namespace stillframe::test
