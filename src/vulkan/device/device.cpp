#include "vulkan/device/device.hpp"

#include "vulkan/device/device_needs.hpp"
#include "vulkan/device/errors.hpp"

namespace stillframe::vulkan {

Device::Device(const DeviceSettings& settings, Probes probes)
    : probes_(std::move(probes)), loader_(settings),
      physical_(loader_.instance(), or_raise(choose_device(*loader_.instance(), settings))),
      queue_family_(*drawing_family(*physical_)),
      device_(physical_,
              open_device(*physical_, device_features(*physical_, probes_), {&queue_family_, 1})),
      queue_(*device_.getQueue(queue_family_, 0)) {
    describe();
}

Device::Device(const HostDevice& host, std::shared_ptr<const void> owner)
    : owner_(std::move(owner)), loader_(host.instance),
      physical_(loader_.instance(), host.physical_device), queue_family_(host.queue_family),
      device_(physical_, host.device), queue_(host.queue), borrowed_(true) {
    try {
        describe();
    } catch (...) {
        device_.release();
        throw;
    }
}

Device::~Device() {
    allocator_.reset();
    if (borrowed_) {
        device_.release();
    }
}

void Device::describe() {
    name_ = physical_.getProperties().deviceName.data();
    limits_ = limits_of(*physical_, queue_family_, probes_);
    allocator_ = std::make_unique<Allocator>(*this);
}

const vk::raii::Device& Device::allocating() const {
    probe(DeviceCall::Allocate);
    return device_;
}

bool Device::probe(DeviceCall call) const {
    const Fault fault = probes_.before ? probes_.before(call) : Fault::None;
    if (fault == Fault::OutOfMemory) {
        throw vk::OutOfDeviceMemoryError("injected");
    }
    if (fault == Fault::DeviceLost) {
        throw vk::DeviceLostError("injected");
    }
    return fault == Fault::None;
}

} // namespace stillframe::vulkan
