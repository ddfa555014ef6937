#include <stillframe/base/error.hpp>

#include "base/fail.hpp"

#include <gtest/gtest.h>

namespace stillframe::test {
namespace {

TEST(Must, ThrowsTheCodeAndTheMessage) {
    try {
        must(Result<int>(fail(ErrorCode::StaleHandle, "object {} is gone", 7)));
        ADD_FAILURE() << "nothing was thrown";
    } catch (const Exception& thrown) {
        EXPECT_EQ(thrown.code(), ErrorCode::StaleHandle);
        EXPECT_STREQ(thrown.what(), "object 7 is gone");
    }
}

TEST(Must, ThrowsARuntimeError) {
    EXPECT_THROW(must(Result<>(fail(ErrorCode::Io, "no disk"))), std::runtime_error);
}

} // namespace
} // namespace stillframe::test
