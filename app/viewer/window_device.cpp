#include "viewer/window_device.hpp"

#include "vulkan/errors.hpp"

#include <SDL.h>
#include <SDL_vulkan.h>

namespace stillframe::app {
namespace {

vk::DebugUtilsMessengerCreateInfoEXT listening_for(vulkan::DeviceSettings& settings) {
    using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
    using Kind = vk::DebugUtilsMessageTypeFlagBitsEXT;
    return {.messageSeverity = Severity::eWarning | Severity::eError,
            .messageType = Kind::eValidation | Kind::ePerformance,
            .pfnUserCallback =
                [](auto /*severity*/, auto /*kind*/, auto* data, void* user) {
                    static_cast<vulkan::DeviceSettings*>(user)->on_message(data->pMessage);
                    return VkBool32{VK_FALSE};
                },
            .pUserData = &settings};
}

vk::raii::Instance open_instance(const vk::raii::Context& context, const Window& window,
                                 vulkan::DeviceSettings& settings) {
    unsigned count = 0;
    SDL_Vulkan_GetInstanceExtensions(window.handle(), &count, nullptr);
    std::vector<const char*> extensions(count);
    SDL_Vulkan_GetInstanceExtensions(window.handle(), &count, extensions.data());
    std::vector<const char*> layers;
    if (settings.validate) {
        layers.push_back("VK_LAYER_KHRONOS_validation");
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    }
    const vk::DebugUtilsMessengerCreateInfoEXT listener = listening_for(settings);
    const auto hazards = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT checks{.pNext = &listener,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &hazards};
    const vk::ApplicationInfo application{.pApplicationName = "stillframe view",
                                          .apiVersion = VK_API_VERSION_1_3};
    try {
        return context.createInstance({.pNext = settings.validate ? &checks : nullptr,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = vulkan::count_of(layers),
                                       .ppEnabledLayerNames = layers.data(),
                                       .enabledExtensionCount = vulkan::count_of(extensions),
                                       .ppEnabledExtensionNames = extensions.data()});
    } catch (const vk::LayerNotPresentError&) {
        vulkan::raise(fail(ErrorCode::NoDevice,
                           "--validate needs Vulkan's validation layer: on Debian and Ubuntu, "
                           "install vulkan-validationlayers"));
    }
}

VkSurfaceKHR open_surface(const vk::raii::Instance& instance, const Window& window) {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (SDL_Vulkan_CreateSurface(window.handle(), *instance, &surface) == SDL_FALSE) {
        vulkan::raise(fail(ErrorCode::NoDevice, "cannot draw into a window: {}", SDL_GetError()));
    }
    return surface;
}

QueueFamilies families_for(const vk::raii::PhysicalDevice& physical, vk::SurfaceKHR surface) {
    const vk::QueueFlags drawing = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
    std::vector<FamilyAbilities> abilities;
    for (const vk::QueueFamilyProperties& family : physical.getQueueFamilyProperties()) {
        abilities.push_back(
            {.draws = (family.queueFlags & drawing) == drawing,
             .presents = physical.getSurfaceSupportKHR(vulkan::count_of(abilities), surface) != 0});
    }
    const std::optional<QueueFamilies> chosen = choose_families(abilities);
    if (!chosen) {
        vulkan::raise(fail(ErrorCode::NoDevice,
                           "{} cannot show on this display: choose another with --device",
                           physical.getProperties().deviceName.data()));
    }
    return *chosen;
}

/// Dear ImGui's colours are already in sRGB, so the format must not encode them again.
vk::SurfaceFormatKHR format_for(const vk::raii::PhysicalDevice& physical, vk::SurfaceKHR surface) {
    const std::vector<vk::SurfaceFormatKHR> formats = physical.getSurfaceFormatsKHR(surface);
    const auto plain = std::ranges::find_if(formats, [](const vk::SurfaceFormatKHR& each) {
        return each.colorSpace == vk::ColorSpaceKHR::eSrgbNonlinear &&
               (each.format == vk::Format::eB8G8R8A8Unorm ||
                each.format == vk::Format::eR8G8B8A8Unorm);
    });
    return plain != formats.end() ? *plain : formats.at(0);
}

vk::raii::Device open_device_for(const vk::raii::PhysicalDevice& physical, QueueFamilies families) {
    vk::PhysicalDeviceVulkan13Features newest;
    vk::PhysicalDeviceVulkan12Features newer{.pNext = &newest};
    vk::PhysicalDeviceFeatures2 features{.pNext = &newer};
    vulkan::enable_required_features(features.features, newer, newest);

    const float priority = 1.0F;
    const auto one_of = [&](std::uint32_t family) {
        return vk::DeviceQueueCreateInfo{
            .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
    };
    const std::array queues{one_of(families.drawing), one_of(families.presenting)};
    const char* const swapchains = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    return physical.createDevice(
        {.pNext = &features,
         .queueCreateInfoCount = families.drawing == families.presenting ? 1U : 2U,
         .pQueueCreateInfos = queues.data(),
         .enabledExtensionCount = 1,
         .ppEnabledExtensionNames = &swapchains});
}

} // namespace

WindowDevice::WindowDevice(const Window& window, const vulkan::DeviceSettings& given)
    : settings(given), instance(open_instance(context, window, settings)),
      messenger(settings.validate ? instance.createDebugUtilsMessengerEXT(listening_for(settings))
                                  : nullptr),
      surface(instance, open_surface(instance, window)),
      physical(instance, vulkan::or_raise(vulkan::choose_device(*instance, settings.name))),
      families(families_for(physical, *surface)), format(format_for(physical, *surface)),
      device(open_device_for(physical, families)), drawing_queue(device, families.drawing, 0),
      presenting_queue(device, families.presenting, 0) {}

vulkan::HostDevice WindowDevice::host() const {
    return {*instance, *physical, *device, *drawing_queue, families.drawing};
}

} // namespace stillframe::app
