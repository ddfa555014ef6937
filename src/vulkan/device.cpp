#include "vulkan/device.hpp"

#include "vulkan/device_needs.hpp"
#include "vulkan/errors.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

Limits read_limits(const vk::PhysicalDeviceProperties& properties,
                   const vk::PhysicalDeviceFeatures& features) {
    const vk::PhysicalDeviceLimits& of = properties.limits;
    const bool software = properties.deviceType == vk::PhysicalDeviceType::eCpu;
    return {
        .binding_alignment =
            std::max({of.minUniformBufferOffsetAlignment, of.minStorageBufferOffsetAlignment,
                      of.minTexelBufferOffsetAlignment, vk::DeviceSize{16}}),
        .atom = of.nonCoherentAtomSize,
        .storage_range = of.maxStorageBufferRange,
        .texel_elements = of.maxTexelBufferElements,
        .image_side =
            std::min({of.maxImageDimension2D, of.maxFramebufferWidth, of.maxFramebufferHeight}),
        .indirect_draws = features.multiDrawIndirect != VK_FALSE ? of.maxDrawIndirectCount : 1,
        .samples = of.framebufferColorSampleCounts & of.framebufferDepthSampleCounts &
                   of.sampledImageColorSampleCounts & of.sampledImageDepthSampleCounts,
        // It is nearly free on a GPU, and costs a processor more than all the rest of a pixel.
        .anisotropy = software || features.samplerAnisotropy == VK_FALSE
                          ? 1.0F
                          : std::min(of.maxSamplerAnisotropy, 8.0F),
        .milliseconds_per_tick = static_cast<double>(of.timestampPeriod) * 1e-6,
    };
}

void tighten(Limits& limits) {
    limits.binding_alignment = 256;
    limits.atom = 256;
    limits.texel_elements = 65'536;
    limits.image_side = 4096;
    limits.indirect_draws = std::min(limits.indirect_draws, 2U);
}

} // namespace

Device::Device(const DeviceSettings& settings, Probes probes)
    : probes_(std::move(probes)), loader_(settings),
      physical_(loader_.instance(), or_raise(choose_device(*loader_.instance(), settings))),
      queue_family_(*drawing_family(*physical_)),
      device_(physical_, open_device(*physical_, features(), {&queue_family_, 1})),
      queue_(*device_.getQueue(queue_family_, 0)) {
    describe();
}

Device::Device(const HostDevice& host)
    : loader_(host.instance), physical_(loader_.instance(), host.physical_device),
      queue_family_(host.queue_family), device_(physical_, host.device), queue_(host.queue),
      borrowed_(true) {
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

vk::PhysicalDeviceFeatures Device::features() const {
    return probes_.bare ? required_features() : physical_.getFeatures();
}

void Device::describe() {
    const vk::PhysicalDeviceProperties properties = physical_.getProperties();
    name_ = properties.deviceName.data();
    limits_ = read_limits(properties, features());
    limits_.timestamp_bits =
        probes_.bare ? 0
                     : physical_.getQueueFamilyProperties().at(queue_family_).timestampValidBits;
    if (strict()) {
        tighten(limits_);
    }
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
