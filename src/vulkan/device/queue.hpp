#pragma once

#include "vulkan/device/queue_gate.hpp"

namespace stillframe::vulkan {

/// Every submission and every wait. Each submission signals the next value of one timeline.
class Queue {
public:
    explicit Queue(const Device& device)
        : device_(device), timeline_(make_timeline(device)), gate_(device) {}

    [[nodiscard]] std::uint64_t submitted() const { return submitted_; }
    [[nodiscard]] std::uint64_t completed() const;
    [[nodiscard]] vk::Semaphore timeline() const { return *timeline_; }
    [[nodiscard]] QueueGate& gate() { return gate_; }

    /// If it throws, nothing was submitted and the fence is still the next.
    void submit(vk::CommandBuffer commands, const HostSemaphores& host);
    /// Runs commands that belong to the next submission, and waits for them. It signals no fence.
    void run_now(vk::CommandBuffer commands) const;
    void wait(std::uint64_t fence) const;
    /// Before things are destroyed: returns once the device has finished or is truly gone.
    void settle() noexcept;

private:
    [[nodiscard]] vk::Result block_until(std::uint64_t fence) const noexcept;

    const Device& device_;
    vk::raii::Semaphore timeline_;
    QueueGate gate_;
    std::uint64_t submitted_ = 0;
    std::vector<vk::SemaphoreSubmitInfo> waits_;
    std::vector<vk::SemaphoreSubmitInfo> signals_;
};

} // namespace stillframe::vulkan
