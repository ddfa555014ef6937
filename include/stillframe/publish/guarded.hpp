#pragma once

#include <stillframe/base/error.hpp>

namespace stillframe::detail {

[[nodiscard]] Result<> call_guarded(Result<> (*call)(const void*), const void* context);

/// Calls a host's code, and turns an exception into `ConsumerFailed`. The catching is done inside
/// the library, so that headers compile without exceptions.
template <class Call>
[[nodiscard]] Result<> guarded(const Call& call) {
    return call_guarded(
        [](const void* context) -> Result<> { return (*static_cast<const Call*>(context))(); },
        &call);
}

/// For work that goes on past an error. `all` keeps the first code, and gathers the messages.
void append_error(Result<>& all, Result<> later);

} // namespace stillframe::detail
