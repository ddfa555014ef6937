#pragma once

#include <stillframe/base/error.hpp>

#include <gtest/gtest.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace stillframe::test {

/// The value of a call that should succeed. An error ends the test with its message.
template <class T>
T ok(Result<T> result) {
    return must(std::move(result));
}

/// For `EXPECT_TRUE`: the call failed with that code, and its message holds those words.
template <class T>
testing::AssertionResult fails(const Result<T>& result, ErrorCode code,
                               std::string_view words = {}) {
    if (result) {
        return testing::AssertionFailure() << "it succeeded";
    }
    const Error& error = result.error();
    if (error.code != code || error.message.find(words) == std::string::npos) {
        return testing::AssertionFailure()
               << "it failed with code " << static_cast<int>(error.code) << ": " << error.message;
    }
    return testing::AssertionSuccess();
}

} // namespace stillframe::test
