#pragma once

// The Vulkan that an engine already has. Stillframe asks only for version 1.3 and some features.

#include <stillframe/vulkan/interop.hpp>

#define VULKAN_HPP_NO_STRUCT_CONSTRUCTORS
#include <vulkan/vulkan_raii.hpp>

#include <atomic>
#include <iostream>

using namespace stillframe;

inline std::atomic<int> validation_messages;

inline VKAPI_ATTR VkBool32 VKAPI_CALL on_message(
    VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
    const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    std::cerr << data->pMessage << '\n';
    ++validation_messages;
    return VK_FALSE;
}

/// An instance under the validation layer, a device and a queue.
struct Gpu {
    using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;

    vk::raii::Context context;
    vk::raii::Instance instance = make_instance();
    vk::raii::DebugUtilsMessengerEXT messenger{
        instance,
        {.messageSeverity = Severity::eWarning | Severity::eError,
         .messageType = vk::DebugUtilsMessageTypeFlagBitsEXT::eValidation,
         .pfnUserCallback = on_message}};
    vk::raii::PhysicalDevice physical{instance, must(vulkan::choose_device(*instance))};
    std::uint32_t family = find_family();
    vk::raii::Device device = make_device();
    vk::raii::Queue queue{device, family, 0};
    vk::raii::CommandPool pool{device, {.queueFamilyIndex = family}};

    /// Commands that may be submitted again and again.
    template <class Record>
    [[nodiscard]] vk::raii::CommandBuffer record(Record record_into) const {
        auto buffers =
            device.allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1});
        buffers[0].begin({.flags = vk::CommandBufferUsageFlagBits::eSimultaneousUse});
        record_into(*buffers[0]);
        buffers[0].end();
        return std::move(buffers[0]);
    }

    void submit(const vk::raii::CommandBuffer& commands) const {
        queue.submit(vk::SubmitInfo{}.setCommandBuffers(*commands));
    }

    /// Memory for an image or a buffer, bound to it.
    template <class Resource>
    [[nodiscard]] vk::raii::DeviceMemory back(const Resource& resource,
                                              vk::MemoryPropertyFlags wanted) const {
        const vk::MemoryRequirements needs = resource.getMemoryRequirements();
        const auto types = physical.getMemoryProperties().memoryTypes;
        std::uint32_t type = 0;
        while ((types.at(type).propertyFlags & wanted) != wanted ||
               (needs.memoryTypeBits >> type & 1) == 0) {
            ++type;
        }
        vk::raii::DeviceMemory memory{device,
                                      {.allocationSize = needs.size, .memoryTypeIndex = type}};
        resource.bindMemory(*memory, 0);
        return memory;
    }

private:
    [[nodiscard]] vk::raii::Instance make_instance() const {
        const vk::ApplicationInfo application{.apiVersion = VK_API_VERSION_1_3};
        const std::array layers{"VK_LAYER_KHRONOS_validation"};
        const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                    VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
        const std::array checks{vk::ValidationFeatureEnableEXT::eSynchronizationValidation};
        const auto validation = vk::ValidationFeaturesEXT{}.setEnabledValidationFeatures(checks);
        return {context,
                vk::InstanceCreateInfo{.pNext = &validation, .pApplicationInfo = &application}
                    .setPEnabledLayerNames(layers)
                    .setPEnabledExtensionNames(extensions)};
    }

    [[nodiscard]] std::uint32_t find_family() const {
        constexpr auto wanted = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
        const auto families = physical.getQueueFamilyProperties();
        std::uint32_t index = 0;
        while ((families.at(index).queueFlags & wanted) != wanted) {
            ++index;
        }
        return index;
    }

    [[nodiscard]] vk::raii::Device make_device() const {
        vk::PhysicalDeviceVulkan13Features vulkan13{.synchronization2 = VK_TRUE,
                                                    .dynamicRendering = VK_TRUE};
        vk::PhysicalDeviceVulkan12Features vulkan12{.pNext = &vulkan13};
        vk::PhysicalDeviceFeatures core;
        vulkan::enable_required_features(core, vulkan12, vulkan13);

        const float priority = 1;
        const auto queues =
            vk::DeviceQueueCreateInfo{.queueFamilyIndex = family}.setQueuePriorities(priority);
        return {physical, vk::DeviceCreateInfo{.pNext = &vulkan12, .pEnabledFeatures = &core}
                              .setQueueCreateInfos(queues)};
    }
};
