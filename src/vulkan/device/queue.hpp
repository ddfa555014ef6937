#pragma once

#include "vulkan/device/queue_gate.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace stillframe::vulkan {

/// Every submission and every wait. Each submission signals the next value of one timeline.
class Queue {
public:
    explicit Queue(const Device& device) : device_(device), timeline_(make_timeline(device)) {}

    [[nodiscard]] std::uint64_t submitted() const { return submitted_; }
    [[nodiscard]] std::uint64_t completed() const;
    [[nodiscard]] vk::Semaphore timeline() const { return *timeline_; }

    /// If it throws, nothing was submitted and the fence is still the next.
    void submit(vk::CommandBuffer commands, const HostSemaphores& host);
    /// Runs commands that belong to the next submission, and waits for them. It signals no fence.
    void run_now(vk::CommandBuffer commands) const;
    void wait(std::uint64_t fence) const;
    /// Before things are destroyed: returns once the device has finished or is truly gone.
    void settle() noexcept;

    // The first delay or hold puts a `QueueGate` in the way. Until then the queue has no lock, no
    // thread and no second semaphore. These are safe on any thread.

    void set_delay(std::chrono::milliseconds delay);
    void hold_after(std::uint64_t fence);
    [[nodiscard]] bool has_gate() const { return gate_ != nullptr; }
    /// Returns once every submission has been let through.
    void wait_until_none_held() const;

private:
    [[nodiscard]] QueueGate& make_gate();
    /// See `QueueGate::pause`. With no gate it locks nothing.
    [[nodiscard]] std::unique_lock<std::mutex> pause_gate() const;
    [[nodiscard]] vk::Result block_until(std::uint64_t fence) const noexcept;

    const Device& device_;
    vk::raii::Semaphore timeline_;
    std::once_flag gate_made_;
    std::unique_ptr<QueueGate> gate_storage_;
    std::atomic<QueueGate*> gate_ = nullptr;
    std::uint64_t submitted_ = 0;
    std::vector<vk::SemaphoreSubmitInfo> waits_;
    std::vector<vk::SemaphoreSubmitInfo> signals_;
};

} // namespace stillframe::vulkan
