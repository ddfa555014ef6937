#include "vulkan/device/queue_gate.hpp"

namespace stillframe::vulkan {

vk::raii::Semaphore make_timeline(const Device& device) {
    const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
    return device.handle().createSemaphore({.pNext = &type});
}

void QueueGate::set_delay(std::chrono::milliseconds delay) {
    const std::lock_guard lock(mutex_);
    delay_ = delay;
    changed_.notify_all();
}

void QueueGate::hold_after(std::uint64_t fence) {
    const std::lock_guard lock(mutex_);
    limit_ = fence;
    changed_.notify_all();
}

void QueueGate::open() {
    set_delay({});
    hold_after(no_limit);
}

bool QueueGate::holds(std::uint64_t fence) {
    const std::lock_guard lock(mutex_);
    const bool held = delay_.count() > 0 || fence > limit_;
    if (held && !thread_.joinable()) {
        semaphore_ = make_timeline(device_);
        thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }
    return held;
}

void QueueGate::submitted(std::uint64_t fence) {
    const std::lock_guard lock(mutex_);
    held_.push_back({fence, Clock::now()});
    changed_.notify_all();
}

void QueueGate::wait_until_passed(std::uint64_t fence) const {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return held_.empty() || held_.front().fence > fence; });
}

void QueueGate::run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto allowed = [&] { return !held_.empty() && held_.front().fence <= limit_; };
    while (changed_.wait(lock, stop, allowed)) {
        const Held next = held_.front();
        if (const auto due = next.since + delay_; Clock::now() < due) {
            changed_.wait_until(lock, due);
            continue;
        }
        held_.pop_front();
        // This fails only on a lost device, and whoever waits for the submission learns of that.
        const vk::SemaphoreSignalInfo signal{.semaphore = *semaphore_, .value = next.fence};
        static_cast<void>((*device_.handle()).signalSemaphore(&signal));
        changed_.notify_all();
    }
}

} // namespace stillframe::vulkan
