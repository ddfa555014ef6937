#pragma once

#include "viewer/subject.hpp"

#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <utility>

namespace stillframe::app {

/// Opens subjects on another thread, one at a time. Only the latest request counts. Destroying it
/// waits for the load in progress.
class Loading {
public:
    using Job = std::function<Result<SubjectRef>()>;

    void request(std::string name, Job job) {
        name_ = std::move(name);
        next_ = std::move(job);
    }

    /// Starts what is due, and gives what has finished. It never waits.
    [[nodiscard]] std::optional<Result<SubjectRef>> poll() {
        if (running_.valid() &&
            running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            return std::nullopt;
        }
        if (next_) {
            running_ = std::async(std::launch::async, std::exchange(next_, nullptr));
        } else if (running_.valid()) {
            name_.clear();
            return running_.get();
        }
        return std::nullopt;
    }

    /// Of the latest request, until it has finished.
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::string name_;
    Job next_;
    std::future<Result<SubjectRef>> running_;
};

} // namespace stillframe::app
