#include "vulkan/device/device_needs.hpp"

#include "vulkan/device/device_image.hpp"
#include "vulkan/device/errors.hpp"
#include "vulkan/device/extensions.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <vulkan/vulkan_beta.h>

#include <algorithm>
#include <set>

namespace stillframe::vulkan {
namespace {

struct CoreFeature {
    const char* name;
    VkBool32 VkPhysicalDeviceFeatures::* member;
    bool required;
};

// Those of later versions need no check: Vulkan 1.3 demands them of every device.
constexpr std::array<CoreFeature, 4> core_features{{
    {"depthClamp", &VkPhysicalDeviceFeatures::depthClamp, true},
    {"drawIndirectFirstInstance", &VkPhysicalDeviceFeatures::drawIndirectFirstInstance, true},
    {"multiDrawIndirect", &VkPhysicalDeviceFeatures::multiDrawIndirect, false},
    {"samplerAnisotropy", &VkPhysicalDeviceFeatures::samplerAnisotropy, false},
}};

/// Vulkan's headers hide this name unless provisional extensions are switched on for all of them.
constexpr auto portability_features_type = static_cast<VkStructureType>(1'000'163'000);

/// With nothing `offered`, it takes the device to have them all.
void enable_features(VkPhysicalDeviceFeatures& core, VkPhysicalDeviceVulkan12Features& vulkan12,
                     VkPhysicalDeviceVulkan13Features& vulkan13,
                     const std::optional<VkPhysicalDeviceFeatures>& offered) {
    for (const CoreFeature& feature : core_features) {
        if (feature.required || !offered || (*offered).*feature.member != VK_FALSE) {
            core.*feature.member = VK_TRUE;
        }
    }
    vulkan12.timelineSemaphore = VK_TRUE;
    vulkan13.dynamicRendering = VK_TRUE;
    vulkan13.synchronization2 = VK_TRUE;
    vulkan13.maintenance4 = VK_TRUE;
}

/// What a device that is layered over another API can do, or nothing if it is not such a one.
std::optional<VkPhysicalDevicePortabilitySubsetFeaturesKHR>
portability_of(vk::PhysicalDevice device) {
    if (!lists(device.enumerateDeviceExtensionProperties(),
               VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME)) {
        return std::nullopt;
    }
    VkPhysicalDevicePortabilitySubsetFeaturesKHR subset{.sType = portability_features_type};
    vk::PhysicalDeviceFeatures2 features{.pNext = &subset};
    device.getFeatures2(&features);
    return subset;
}

/// The first thing that the renderer needs and the device does not have, or null.
const char* missing_from(vk::PhysicalDevice device) {
    if (device.getProperties().apiVersion < VK_API_VERSION_1_3) {
        return "Vulkan 1.3, which a newer driver may bring";
    }
    if (const vk::PhysicalDeviceLimits limits = device.getProperties().limits;
        std::min(limits.maxPerStageDescriptorSampledImages, limits.maxPerStageDescriptorSamplers) <
        22) {
        return "room for 22 textures in a shader";
    }
    const VkPhysicalDeviceFeatures offered = device.getFeatures();
    for (const CoreFeature& feature : core_features) {
        if (feature.required && offered.*feature.member == VK_FALSE) {
            return feature.name;
        }
    }
    if (!(device.getFormatProperties(depth_format).optimalTilingFeatures &
          vk::FormatFeatureFlagBits::eDepthStencilAttachment)) {
        return "depth attachments of the format D32_SFLOAT";
    }
    if (const auto subset = portability_of(device);
        subset && subset->mutableComparisonSamplers == VK_FALSE) {
        return "mutableComparisonSamplers";
    }
    return drawing_family(device) ? nullptr : "a queue for graphics and compute";
}

} // namespace

Result<> check_device(vk::PhysicalDevice device) {
    if (const char* missing = missing_from(device)) {
        return fail(ErrorCode::NoDevice, "the device '{}' lacks {}",
                    device.getProperties().deviceName.data(), missing);
    }
    return {};
}

Result<> check_host(const HostDevice& host) {
    if (host.instance == VK_NULL_HANDLE || host.physical_device == VK_NULL_HANDLE ||
        host.device == VK_NULL_HANDLE || host.queue == VK_NULL_HANDLE) {
        return fail(ErrorCode::InvalidArgument,
                    "a host's device needs its instance, physical device, device and queue");
    }
    return check_device(host.physical_device);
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

vk::PhysicalDeviceFeatures required_features() {
    vk::PhysicalDeviceFeatures features;
    for (const CoreFeature& feature : core_features) {
        static_cast<VkPhysicalDeviceFeatures&>(features).*feature.member =
            feature.required ? VK_TRUE : VK_FALSE;
    }
    return features;
}

vk::Device open_device(vk::PhysicalDevice physical, const vk::PhysicalDeviceFeatures& offered,
                       std::span<const std::uint32_t> queue_families,
                       std::span<const char* const> extensions) {
    auto subset = portability_of(physical);
    vk::PhysicalDeviceVulkan13Features vulkan13{.pNext = subset ? &*subset : nullptr};
    vk::PhysicalDeviceVulkan12Features vulkan12{.pNext = &vulkan13};
    vk::PhysicalDeviceFeatures core;
    enable_features(core, vulkan12, vulkan13,
                    static_cast<const VkPhysicalDeviceFeatures&>(offered));

    std::vector<const char*> names(extensions.begin(), extensions.end());
    if (subset) {
        add_once(names, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
    }
    const float priority = 1.0F;
    std::vector<vk::DeviceQueueCreateInfo> queues;
    for (const std::uint32_t family : std::set(queue_families.begin(), queue_families.end())) {
        queues.push_back(
            {.queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority});
    }
    return physical.createDevice({.pNext = &vulkan12,
                                  .queueCreateInfoCount = count_of(queues),
                                  .pQueueCreateInfos = queues.data(),
                                  .enabledExtensionCount = count_of(names),
                                  .ppEnabledExtensionNames = names.data(),
                                  .pEnabledFeatures = &core});
}

Result<VkDevice> create_device(VkPhysicalDevice physical,
                               std::span<const std::uint32_t> queue_families,
                               std::span<const char* const> extensions) {
    if (physical == VK_NULL_HANDLE || queue_families.empty()) {
        return fail(ErrorCode::InvalidArgument,
                    "a device is made of a physical device and at least one queue family");
    }
    return attempt([&] {
        const vk::PhysicalDevice of = physical;
        or_raise(check_device(of));
        const std::size_t families = of.getQueueFamilyProperties().size();
        if (const std::uint32_t last = std::ranges::max(queue_families); last >= families) {
            raise(fail(ErrorCode::InvalidArgument, "the device has no queue family {}, of its {}",
                       last, families));
        }
        return static_cast<VkDevice>(open_device(of, of.getFeatures(), queue_families, extensions));
    });
}

void enable_required_features(VkPhysicalDeviceFeatures& core,
                              VkPhysicalDeviceVulkan12Features& vulkan12,
                              VkPhysicalDeviceVulkan13Features& vulkan13,
                              VkPhysicalDevice physical) {
    std::optional<VkPhysicalDeviceFeatures> offered;
    if (physical != VK_NULL_HANDLE) {
        vkGetPhysicalDeviceFeatures(physical, &offered.emplace());
    }
    enable_features(core, vulkan12, vulkan13, offered);
}

} // namespace stillframe::vulkan
