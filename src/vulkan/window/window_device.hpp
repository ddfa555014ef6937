#pragma once

#include "vulkan/device/device.hpp"

#include <stillframe/vulkan/swapchain.hpp>

namespace stillframe::vulkan {

/// A surface, and a device that can show on it.
struct WindowDevice {
    /// Opens both. The instance and the device last for as long as anything shares `device`.
    WindowDevice(const HostWindow& window, const DeviceSettings& settings);
    /// Borrows both.
    WindowDevice(const HostDevice& host, VkSurfaceKHR borrowed);

    [[nodiscard]] vk::SurfaceCapabilitiesKHR capabilities() const {
        return device->physical().getSurfaceCapabilitiesKHR(surface);
    }
    /// What one of the window's images is like, but for its handles.
    [[nodiscard]] HostImage image_of(Extent size) const {
        return {.format = static_cast<VkFormat>(format.format),
                .size = size,
                .layout_after = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                .copyable = static_cast<bool>(usage & vk::ImageUsageFlagBits::eTransferSrc)};
    }

    DeviceRef device;
    vk::raii::SurfaceKHR own_surface{nullptr};
    vk::SurfaceKHR surface;
    vk::Queue present_queue; ///< Usually the device's own.
    std::uint32_t present_family = 0;
    vk::SurfaceFormatKHR format;
    vk::ImageUsageFlags usage; ///< Of its images.

private:
    void describe_images();
};

} // namespace stillframe::vulkan
