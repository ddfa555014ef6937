#pragma once

#include "common/fail.hpp"

#include <mutex>
#include <string>
#include <string_view>

namespace stillframe::app {

/// Keeps the first of the validation layer's messages, which may come on any thread.
class ValidationLog {
public:
    void add(std::string_view message) {
        const std::lock_guard lock(mutex_);
        if (count_++ == 0) {
            first_ = message;
        }
    }

    [[nodiscard]] Result<> verdict() const {
        const std::lock_guard lock(mutex_);
        if (count_ == 0) {
            return {};
        }
        return fail(ErrorCode::DeviceFailure, "Vulkan validation failed; message 1 of {}: {}",
                    count_, first_);
    }

private:
    mutable std::mutex mutex_;
    std::size_t count_ = 0;
    std::string first_;
};

} // namespace stillframe::app
