#include "viewer/window_device.hpp"

#include "vulkan/device/errors.hpp"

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
    const vk::InstanceCreateInfo info{.pNext = settings.validate ? &checks : nullptr,
                                      .pApplicationInfo = &application,
                                      .enabledLayerCount = vulkan::count_of(layers),
                                      .ppEnabledLayerNames = layers.data(),
                                      .enabledExtensionCount = vulkan::count_of(extensions),
                                      .ppEnabledExtensionNames = extensions.data()};
    return {context, vulkan::or_raise(vulkan::create_instance(info))};
}

VkSurfaceKHR open_surface(const vk::raii::Instance& instance, const Window& window) {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (SDL_Vulkan_CreateSurface(window.handle(), *instance, &surface) == SDL_FALSE) {
        vulkan::raise(fail(ErrorCode::NoDevice, "cannot draw into a window: {}", SDL_GetError()));
    }
    return surface;
}

/// Fails if the device cannot show on that surface.
Result<QueueFamilies> families_for(vk::PhysicalDevice physical, vk::SurfaceKHR surface) {
    const bool has_swapchains = std::ranges::any_of(
        physical.enumerateDeviceExtensionProperties(), [](const vk::ExtensionProperties& each) {
            return std::string_view(each.extensionName.data()) == VK_KHR_SWAPCHAIN_EXTENSION_NAME;
        });
    const vk::QueueFlags drawing = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
    std::vector<FamilyAbilities> abilities;
    for (const vk::QueueFamilyProperties& family : physical.getQueueFamilyProperties()) {
        abilities.push_back(
            {.draws = (family.queueFlags & drawing) == drawing,
             .presents = physical.getSurfaceSupportKHR(vulkan::count_of(abilities), surface) != 0});
    }
    const std::optional<QueueFamilies> chosen = choose_families(abilities);
    if (!has_swapchains || !chosen) {
        return fail(ErrorCode::NoDevice, "'{}' cannot show on this display",
                    physical.getProperties().deviceName.data());
    }
    return *chosen;
}

VkPhysicalDevice choose_device_for(vk::Instance instance, vk::SurfaceKHR surface,
                                   const vulkan::DeviceSettings& settings) {
    const auto can_show = [surface](VkPhysicalDevice physical) -> Result<> {
        STILLFRAME_TRY(families_for(physical, surface));
        return {};
    };
    return vulkan::or_raise(vulkan::choose_device(instance, settings, can_show));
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
    return {physical, vulkan::or_raise(vulkan::create_device(
                          *physical, std::array{families.drawing, families.presenting},
                          std::array<const char*, 1>{VK_KHR_SWAPCHAIN_EXTENSION_NAME}))};
}

} // namespace

WindowDevice::WindowDevice(const Window& window, const vulkan::DeviceSettings& given)
    : settings(given), instance(open_instance(context, window, settings)),
      messenger(settings.validate ? instance.createDebugUtilsMessengerEXT(listening_for(settings))
                                  : nullptr),
      surface(instance, open_surface(instance, window)),
      physical(instance, choose_device_for(*instance, *surface, settings)),
      families(vulkan::or_raise(families_for(*physical, *surface))),
      format(format_for(physical, *surface)), device(open_device_for(physical, families)),
      drawing_queue(device, families.drawing, 0), presenting_queue(device, families.presenting, 0) {
}

vulkan::HostDevice WindowDevice::host() const {
    return {*instance, *physical, *device, *drawing_queue, families.drawing};
}

} // namespace stillframe::app
