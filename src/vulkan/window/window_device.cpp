#include "vulkan/window/window_device.hpp"

#include "vulkan/device/device_needs.hpp"
#include "vulkan/device/errors.hpp"
#include "vulkan/device/extensions.hpp"
#include "vulkan/window/surface_choices.hpp"

#include <array>
#include <cstdlib>

namespace stillframe::vulkan {
namespace {

/// Vulkan's headers name most of these only beside their window system's own.
std::vector<const char*> window_systems() {
    std::vector names{"VK_KHR_xlib_surface", "VK_KHR_xcb_surface", "VK_KHR_win32_surface",
                      "VK_EXT_metal_surface", "VK_KHR_android_surface"};
    // With none of these there is no Wayland to reach, and Mesa prints an error on trying.
    if (std::ranges::any_of(std::array{"WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_RUNTIME_DIR"},
                            [](const char* name) { return std::getenv(name) != nullptr; })) {
        names.push_back("VK_KHR_wayland_surface");
    }
    return names;
}

std::vector<const char*> instance_extensions(const HostWindow& window) {
    const std::vector<vk::ExtensionProperties> offered = vk::enumerateInstanceExtensionProperties();
    std::vector<const char*> names = window.extensions;
    if (names.empty()) {
        std::ranges::copy_if(window_systems(), std::back_inserter(names),
                             [&](const char* name) { return lists(offered, name); });
    }
    add_once(names, VK_KHR_SURFACE_EXTENSION_NAME);
    for (const char* name : names) {
        if (!lists(offered, name)) {
            raise(fail(ErrorCode::NoDevice,
                       "no Vulkan driver has {}, which the window needs: install the driver for "
                       "your GPU, or on Debian and Ubuntu the package mesa-vulkan-drivers",
                       name));
        }
    }
    return names;
}

/// Fails if the device cannot show on that surface.
Result<QueueFamilies> families_for(vk::PhysicalDevice physical, vk::SurfaceKHR surface) {
    const vk::QueueFlags drawing = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
    std::vector<FamilyAbilities> abilities;
    for (const vk::QueueFamilyProperties& family : physical.getQueueFamilyProperties()) {
        abilities.push_back(
            {.draws = (family.queueFlags & drawing) == drawing,
             .presents = physical.getSurfaceSupportKHR(count_of(abilities), surface) != 0});
    }
    const std::optional<QueueFamilies> chosen = choose_families(abilities);
    if (!chosen ||
        !lists(physical.enumerateDeviceExtensionProperties(), VK_KHR_SWAPCHAIN_EXTENSION_NAME)) {
        return fail(ErrorCode::NoDevice, "'{}' cannot show on this display",
                    physical.getProperties().deviceName.data());
    }
    return *chosen;
}

struct OpenedDevice {
    OpenedDevice(const HostWindow& window, const DeviceSettings& settings)
        : loader(settings, instance_extensions(window)) {}

    Loader loader;
    vk::raii::Device device{nullptr};
};

} // namespace

WindowDevice::WindowDevice(const HostWindow& window, const DeviceSettings& settings) {
    if (!window.create_surface) {
        raise(fail(ErrorCode::InvalidArgument, "a host's window needs its create_surface"));
    }
    const auto opened = std::make_shared<OpenedDevice>(window, settings);
    const vk::raii::Instance& instance = opened->loader.instance();
    VkSurfaceKHR made = VK_NULL_HANDLE;
    window.create_surface(*instance, &made);
    if (made == VK_NULL_HANDLE) {
        raise(fail(ErrorCode::NoDevice,
                   "the host made no surface: is there a display, and was the window opened for "
                   "Vulkan?"));
    }
    // It stays a local until `device` holds the instance, so that a failure destroys it first.
    vk::raii::SurfaceKHR owned(instance, made);
    surface = *owned;

    const vk::raii::PhysicalDevice physical(
        instance, or_raise(choose_device(*instance, settings, [&](VkPhysicalDevice candidate) {
            return families_for(candidate, surface).map([](QueueFamilies /*families*/) {});
        })));
    const QueueFamilies families = or_raise(families_for(*physical, surface));
    opened->device = vk::raii::Device(
        physical,
        or_raise(create_device(*physical, std::array{families.drawing, families.presenting},
                               std::array<const char*, 1>{VK_KHR_SWAPCHAIN_EXTENSION_NAME})));
    present_family = families.presenting;
    present_queue = *opened->device.getQueue(present_family, 0);
    device = std::make_shared<Device>(HostDevice{*instance, *physical, *opened->device,
                                                 *opened->device.getQueue(families.drawing, 0),
                                                 families.drawing},
                                      opened);
    own_surface = std::move(owned);
    describe_images();
}

WindowDevice::WindowDevice(const HostDevice& host, VkSurfaceKHR borrowed)
    : surface(borrowed), present_queue(host.queue), present_family(host.queue_family) {
    if (borrowed == VK_NULL_HANDLE) {
        raise(fail(ErrorCode::InvalidArgument, "a swapchain on a host's device needs a surface"));
    }
    or_raise(check_host(host));
    device = std::make_shared<Device>(host);
    if (device->handle().getProcAddr("vkCreateSwapchainKHR") == nullptr) {
        raise(fail(ErrorCode::InvalidArgument, "the host's device was made without {}",
                   VK_KHR_SWAPCHAIN_EXTENSION_NAME));
    }
    if (device->physical().getSurfaceSupportKHR(present_family, surface) == VK_FALSE) {
        raise(fail(ErrorCode::NoDevice, "queue family {} of '{}' cannot show on this display",
                   present_family, device->name()));
    }
    describe_images();
}

void WindowDevice::describe_images() {
    const std::vector<vk::SurfaceFormatKHR> formats =
        device->physical().getSurfaceFormatsKHR(surface);
    if (formats.empty()) {
        raise(fail(ErrorCode::NoDevice, "'{}' has no format for this display", device->name()));
    }
    format = choose_format(formats);
    usage = vk::ImageUsageFlagBits::eColorAttachment |
            (capabilities().supportedUsageFlags & vk::ImageUsageFlagBits::eTransferSrc);
}

} // namespace stillframe::vulkan
