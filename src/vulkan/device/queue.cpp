#include "vulkan/device/queue.hpp"

namespace stillframe::vulkan {
namespace {

void assign(std::vector<vk::SemaphoreSubmitInfo>& copy,
            std::span<const VkSemaphoreSubmitInfo> semaphores) {
    copy.resize(semaphores.size());
    for (std::size_t i = 0; i < copy.size(); ++i) {
        static_cast<VkSemaphoreSubmitInfo&>(copy[i]) = semaphores[i];
    }
}

} // namespace

std::uint64_t Queue::completed() const {
    const std::unique_lock paused = gate_.pause();
    return timeline_.getCounterValue();
}

void Queue::submit(vk::CommandBuffer commands, const HostSemaphores& host) {
    const std::uint64_t fence = submitted_ + 1;
    const bool held = gate_.holds(fence);
    assign(waits_, host.wait);
    assign(signals_, host.signal);
    if (held) {
        waits_.push_back(
            {.semaphore = gate_.semaphore(), .value = fence, .stageMask = Stage::eAllCommands});
    }
    signals_.push_back({.semaphore = *timeline_, .value = fence, .stageMask = Stage::eAllCommands});
    const vk::CommandBufferSubmitInfo work{.commandBuffer = commands};

    device_.probe(DeviceCall::Submit);
    std::unique_lock paused = gate_.pause();
    device_.queue().submit2(vk::SubmitInfo2{.waitSemaphoreInfoCount = count_of(waits_),
                                            .pWaitSemaphoreInfos = waits_.data(),
                                            .commandBufferInfoCount = 1,
                                            .pCommandBufferInfos = &work,
                                            .signalSemaphoreInfoCount = count_of(signals_),
                                            .pSignalSemaphoreInfos = signals_.data()});
    paused.unlock();
    submitted_ = fence;
    if (held) {
        gate_.submitted(fence);
    }
}

void Queue::run_now(vk::CommandBuffer commands) const {
    wait(submitted_);
    device_.probe(DeviceCall::Submit);
    const vk::CommandBufferSubmitInfo work{.commandBuffer = commands};
    const std::unique_lock paused = gate_.pause();
    device_.queue().submit2(
        vk::SubmitInfo2{.commandBufferInfoCount = 1, .pCommandBufferInfos = &work});
    device_.queue().waitIdle();
}

void Queue::wait(std::uint64_t fence) const {
    if (device_.probe(DeviceCall::Wait)) {
        check(block_until(fence), "vkWaitSemaphores");
    }
}

void Queue::settle() noexcept {
    gate_.open();
    static_cast<void>(block_until(submitted_));
}

vk::Result Queue::block_until(std::uint64_t fence) const noexcept {
    gate_.wait_until_passed(fence);
    const std::unique_lock paused = gate_.pause();
    const vk::SemaphoreWaitInfo info{
        .semaphoreCount = 1, .pSemaphores = &*timeline_, .pValues = &fence};
    return (*device_.handle()).waitSemaphores(&info, std::numeric_limits<std::uint64_t>::max());
}

} // namespace stillframe::vulkan
