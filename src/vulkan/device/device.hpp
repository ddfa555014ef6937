#pragma once

#include "vulkan/device/limits.hpp"
#include "vulkan/device/loader.hpp"
#include "vulkan/device/memory.hpp"
#include "vulkan/device/probes.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <memory>
#include <string>

namespace stillframe::vulkan {

/// A logical device and its memory. Whatever may outlive the renderer shares it. Safe on any
/// thread, but for the queue.
class Device {
public:
    Device(const DeviceSettings& settings, Probes probes);
    /// `owner`, if there is one, keeps the host's handles alive.
    explicit Device(const HostDevice& host, std::shared_ptr<const void> owner = nullptr);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] const vk::raii::Device& handle() const { return device_; }
    /// The same, for a call that allocates, so that a test can make it fail.
    [[nodiscard]] const vk::raii::Device& allocating() const;
    [[nodiscard]] vk::Instance instance() const { return *loader_.instance(); }
    [[nodiscard]] vk::PhysicalDevice physical() const { return *physical_; }
    [[nodiscard]] vk::Queue queue() const { return queue_; }
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] Allocator& memory() const { return *allocator_; }
    [[nodiscard]] const Probes& probes() const { return probes_; }

    /// Throws what a test asks for. False means that the call is to be skipped.
    bool probe(DeviceCall call) const;

private:
    void describe();

    std::shared_ptr<const void> owner_;
    Probes probes_;
    Loader loader_;
    vk::raii::PhysicalDevice physical_;
    std::uint32_t queue_family_;
    vk::raii::Device device_;
    vk::Queue queue_;
    bool borrowed_ = false;
    std::string name_;
    Limits limits_;
    std::unique_ptr<Allocator> allocator_;
};

using DeviceRef = std::shared_ptr<const Device>;

} // namespace stillframe::vulkan
