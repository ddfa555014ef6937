#pragma once

#include "vulkan/device/device.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <limits>
#include <mutex>
#include <thread>

namespace stillframe::vulkan {

[[nodiscard]] vk::raii::Semaphore make_timeline(const Device& device);

/// Keeps submissions from starting, for a while or until further notice, by having them wait for a
/// semaphore that a thread of its own signals. It makes both when it first holds one. Safe on
/// any thread.
class QueueGate {
public:
    static constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

    explicit QueueGate(const Device& device) : device_(device) {}

    void set_delay(std::chrono::milliseconds delay);
    void hold_after(std::uint64_t fence);
    /// Lets everything through at once, and holds nothing more.
    void open();

    /// Whether the submission of that fence must wait for `semaphore` to reach the same value.
    [[nodiscard]] bool holds(std::uint64_t fence);
    [[nodiscard]] vk::Semaphore semaphore() const { return *semaphore_; }
    /// Starts the clock for one that it holds.
    void submitted(std::uint64_t fence);

    // The validation layer does not guard a signal from the host against other threads. If one
    // submits or waits meanwhile, 1.3.239 deadlocks and 1.4.341 corrupts its own state. These two
    // keep them apart.

    /// Returns once every submission up to that fence has been let through.
    void wait_until_passed(std::uint64_t fence) const;
    /// Nothing is being let through while the lock is held.
    [[nodiscard]] std::unique_lock<std::mutex> pause() const { return std::unique_lock(mutex_); }

private:
    using Clock = std::chrono::steady_clock;
    struct Held {
        std::uint64_t fence;
        Clock::time_point since;
    };

    void run(const std::stop_token& stop);

    const Device& device_;
    vk::raii::Semaphore semaphore_{nullptr};
    mutable std::mutex mutex_;
    mutable std::condition_variable_any changed_;
    std::chrono::milliseconds delay_{0};
    std::uint64_t limit_ = no_limit;
    std::deque<Held> held_;
    std::jthread thread_;
};

} // namespace stillframe::vulkan
