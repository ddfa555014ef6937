#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

/// Stands for the job system that an engine already has. It knows nothing of Stillframe.
class ThreadPool {
public:
    explicit ThreadPool(std::size_t threads) {
        while (threads_.size() < threads) {
            threads_.emplace_back([this](const std::stop_token& stop) {
                while (const std::function<void()> job = take(stop)) {
                    job();
                }
            });
        }
    }

    [[nodiscard]] std::size_t size() const { return threads_.size(); }

    void post(std::function<void()> job) {
        const std::scoped_lock lock(mutex_);
        jobs_.push(std::move(job));
        posted_.notify_one();
    }

private:
    std::function<void()> take(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        if (!posted_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
            return {};
        }
        std::function<void()> job = std::move(jobs_.front());
        jobs_.pop();
        return job;
    }

    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::queue<std::function<void()>> jobs_;
    std::vector<std::jthread> threads_;
};
