#pragma once

// The Vulkan that an engine already has. Stillframe asks only for version 1.3 and some features.

#include <stillframe/vulkan/interop.hpp>

#define VULKAN_HPP_NO_STRUCT_CONSTRUCTORS
#include <vulkan/vulkan_raii.hpp>

#include <atomic>
#include <iostream>

using namespace stillframe;

inline std::atomic<int> validation_messages;

/// Vulkan-Hpp has changed the types of these parameters, and a generic lambda suits both.
inline constexpr auto on_message = [](auto /*severity*/, auto /*type*/, auto* data,
                                      void* /*user*/) {
    std::cerr << data->pMessage << '\n';
    ++validation_messages;
    return VkBool32{VK_FALSE};
};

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
    vk::raii::Device device{physical, must(vulkan::create_device(*physical, std::array{family}))};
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
        // Unlike vkCreateInstance, this also finds portability drivers, such as MoltenVK.
        return {context, must(vulkan::create_instance(vk::InstanceCreateInfo{
                             .pNext = &validation, .pApplicationInfo = &application}
                                                          .setPEnabledLayerNames(layers)
                                                          .setPEnabledExtensionNames(extensions)))};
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
};
