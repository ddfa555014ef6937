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
    const std::unique_lock paused = pause_gate();
    return timeline_.getCounterValue();
}

void Queue::submit(vk::CommandBuffer commands, const HostSemaphores& host) {
    const std::uint64_t fence = submitted_ + 1;
    QueueGate* const gate = gate_;
    const bool held = gate != nullptr && gate->holds(fence);
    assign(waits_, host.wait);
    assign(signals_, host.signal);
    if (held) {
        waits_.push_back(
            {.semaphore = gate->semaphore(), .value = fence, .stageMask = Stage::eAllCommands});
    }
    signals_.push_back({.semaphore = *timeline_, .value = fence, .stageMask = Stage::eAllCommands});
    const vk::CommandBufferSubmitInfo work{.commandBuffer = commands};

    device_.probe(DeviceCall::Submit);
    std::unique_lock paused = pause_gate();
    device_.queue().submit2(vk::SubmitInfo2{.waitSemaphoreInfoCount = count_of(waits_),
                                            .pWaitSemaphoreInfos = waits_.data(),
                                            .commandBufferInfoCount = 1,
                                            .pCommandBufferInfos = &work,
                                            .signalSemaphoreInfoCount = count_of(signals_),
                                            .pSignalSemaphoreInfos = signals_.data()});
    paused = {};
    submitted_ = fence;
    if (held) {
        gate->submitted(fence);
    }
}

void Queue::run_now(vk::CommandBuffer commands) const {
    wait(submitted_);
    device_.probe(DeviceCall::Submit);
    const vk::CommandBufferSubmitInfo work{.commandBuffer = commands};
    const std::unique_lock paused = pause_gate();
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
    if (QueueGate* const gate = gate_) {
        gate->open();
    }
    static_cast<void>(block_until(submitted_));
}

void Queue::set_delay(std::chrono::milliseconds delay) {
    if (delay.count() > 0 || has_gate()) {
        make_gate().set_delay(delay);
    }
}

void Queue::hold_after(std::uint64_t fence) {
    if (fence != QueueGate::no_limit || has_gate()) {
        make_gate().hold_after(fence);
    }
}

void Queue::wait_until_none_held() const {
    if (const QueueGate* const gate = gate_) {
        gate->wait_until_passed(QueueGate::no_limit);
    }
}

QueueGate& Queue::make_gate() {
    std::call_once(gate_made_, [this] {
        gate_storage_ = std::make_unique<QueueGate>(device_);
        gate_ = gate_storage_.get();
    });
    return *gate_storage_;
}

std::unique_lock<std::mutex> Queue::pause_gate() const {
    const QueueGate* const gate = gate_;
    return gate != nullptr ? gate->pause() : std::unique_lock<std::mutex>();
}

vk::Result Queue::block_until(std::uint64_t fence) const noexcept {
    if (const QueueGate* const gate = gate_) {
        gate->wait_until_passed(fence);
    }
    const std::unique_lock paused = pause_gate();
    const vk::SemaphoreWaitInfo info{
        .semaphoreCount = 1, .pSemaphores = &*timeline_, .pValues = &fence};
    return (*device_.handle()).waitSemaphores(&info, std::numeric_limits<std::uint64_t>::max());
}

} // namespace stillframe::vulkan
