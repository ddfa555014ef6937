#pragma once

#include "viewer/queue_families.hpp"
#include "viewer/window.hpp"
#include "vulkan/device/vk.hpp"

#include <stillframe/vulkan/interop.hpp>

namespace stillframe::app {

namespace vk = vulkan::vk;

/// A Vulkan device that can show on a window, for a renderer to adopt. It fails by throwing.
struct WindowDevice {
    WindowDevice(const Window& window, const vulkan::DeviceSettings& given);
    WindowDevice(const WindowDevice&) = delete;
    WindowDevice& operator=(const WindowDevice&) = delete;

    [[nodiscard]] vulkan::HostDevice host() const;

    vulkan::DeviceSettings settings;
    vk::raii::Context context{vkGetInstanceProcAddr};
    vk::raii::Instance instance;
    vk::raii::DebugUtilsMessengerEXT messenger;
    vk::raii::SurfaceKHR surface;
    vk::raii::PhysicalDevice physical;
    QueueFamilies families;
    vk::SurfaceFormatKHR format;
    vk::raii::Device device;
    vk::raii::Queue drawing_queue;
    vk::raii::Queue presenting_queue; ///< Usually the same one.
};

} // namespace stillframe::app
