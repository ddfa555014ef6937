#include "vulkan/device_choice.hpp"

#include "vulkan/errors.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <algorithm>
#include <cctype>
#include <functional>

namespace stillframe::vulkan {
namespace {

struct CoreFeature {
    const char* name;
    VkBool32 VkPhysicalDeviceFeatures::* member;
};

// Those of later versions need no check: Vulkan 1.3 demands them of every device.
constexpr std::array<CoreFeature, 5> core_features{{
    {"depthClamp", &VkPhysicalDeviceFeatures::depthClamp},
    {"drawIndirectFirstInstance", &VkPhysicalDeviceFeatures::drawIndirectFirstInstance},
    {"multiDrawIndirect", &VkPhysicalDeviceFeatures::multiDrawIndirect},
    {"pipelineStatisticsQuery", &VkPhysicalDeviceFeatures::pipelineStatisticsQuery},
    {"samplerAnisotropy", &VkPhysicalDeviceFeatures::samplerAnisotropy},
}};

std::string name_of(vk::PhysicalDevice device) {
    return device.getProperties().deviceName.data();
}

int capability_of(vk::PhysicalDevice device) {
    if (!check_device(device)) {
        return 0;
    }
    switch (device.getProperties().deviceType) {
    case vk::PhysicalDeviceType::eDiscreteGpu:
        return 4;
    case vk::PhysicalDeviceType::eIntegratedGpu:
        return 3;
    case vk::PhysicalDeviceType::eCpu:
        return 1;
    default:
        return 2;
    }
}

bool holds_in_any_case(const std::string& text, const std::string& part) {
    const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
    return !std::ranges::search(text, part, {}, lower, lower).empty();
}

vk::PhysicalDevice device_called(const std::vector<vk::PhysicalDevice>& devices,
                                 const std::string& name) {
    // So that "1" is the second device, and not one with a 1 in its name.
    const bool is_index = name.size() <= 2 && name.find_first_not_of("0123456789") == name.npos;
    std::string choices;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const std::string found = name_of(devices[index]);
        if (is_index ? name == std::to_string(index) : holds_in_any_case(found, name)) {
            return devices[index];
        }
        choices += fmt::format("{}{}: {}", index == 0 ? "" : "; ", index, found);
    }
    raise(fail(ErrorCode::NoDevice, "no Vulkan device is called '{}'. There is {}", name, choices));
}

std::vector<vk::PhysicalDevice> devices_of(vk::Instance instance) {
    try {
        return instance.enumeratePhysicalDevices();
    } catch (const vk::InitializationFailedError&) {
        return {}; // How the loader says that its drivers found no hardware.
    }
}

} // namespace

Failure no_driver() {
    return fail(ErrorCode::NoDevice,
                "no Vulkan driver was found: install the driver for your GPU, or on Debian and "
                "Ubuntu the package mesa-vulkan-drivers, which also draws without one");
}

Result<> check_device(vk::PhysicalDevice device) {
    const auto lacks = [&](const char* what) {
        return fail(ErrorCode::NoDevice,
                    "the device '{}' lacks {}: update its driver, or install mesa-vulkan-drivers "
                    "to draw without it",
                    name_of(device), what);
    };
    if (device.getProperties().apiVersion < VK_API_VERSION_1_3) {
        return lacks("Vulkan 1.3");
    }
    const VkPhysicalDeviceFeatures offered = device.getFeatures();
    for (const CoreFeature& feature : core_features) {
        if (offered.*feature.member == VK_FALSE) {
            return lacks(feature.name);
        }
    }
    if (!drawing_family(device)) {
        return lacks("a queue for graphics and compute");
    }
    return {};
}

std::optional<std::uint32_t> drawing_family(vk::PhysicalDevice device) {
    const vk::QueueFlags needed = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
    const auto families = device.getQueueFamilyProperties();
    for (std::uint32_t index = 0; index < families.size(); ++index) {
        if ((families[index].queueFlags & needed) == needed) {
            return index;
        }
    }
    return std::nullopt;
}

void enable_required_features(VkPhysicalDeviceFeatures& core,
                              VkPhysicalDeviceVulkan12Features& vulkan12,
                              VkPhysicalDeviceVulkan13Features& vulkan13) {
    for (const CoreFeature& feature : core_features) {
        core.*feature.member = VK_TRUE;
    }
    vulkan12.timelineSemaphore = VK_TRUE;
    vulkan13.dynamicRendering = VK_TRUE;
    vulkan13.synchronization2 = VK_TRUE;
    vulkan13.maintenance4 = VK_TRUE;
}

Result<VkPhysicalDevice> choose_device(VkInstance instance, const std::string& name) {
    return attempt([&] {
        const std::vector<vk::PhysicalDevice> devices = devices_of(instance);
        if (devices.empty()) {
            raise(no_driver());
        }
        const vk::PhysicalDevice chosen = name.empty()
                                              ? std::ranges::max(devices, {}, capability_of)
                                              : device_called(devices, name);
        or_raise(check_device(chosen));
        return static_cast<VkPhysicalDevice>(chosen);
    });
}

} // namespace stillframe::vulkan
