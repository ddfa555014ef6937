#include "vulkan/device/loader.hpp"

#include "vulkan/device/device_choice.hpp"
#include "vulkan/device/errors.hpp"
#include "vulkan/device/extensions.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <algorithm>
#include <cstdio>

namespace stillframe::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

using MessageSink = std::function<void(std::string_view)>;

void print_message(std::string_view message) {
    fmt::print(stderr, "{}\n", message);
}

/// Generic, since Vulkan-Hpp's versions differ on the types that a callback takes.
constexpr auto forward_message = [](auto /*severity*/, auto /*kind*/, auto* data, void* sink) {
    (*static_cast<const MessageSink*>(sink))(data->pMessage);
    return VkBool32{VK_FALSE};
};

void require_layer(std::string_view name) {
    const auto is_it = [&](const vk::LayerProperties& layer) {
        return name == layer.layerName.data();
    };
    if (std::ranges::any_of(vk::enumerateInstanceLayerProperties(), is_it)) {
        return;
    }
    raise(name == validation_layer
              ? fail(ErrorCode::NoDevice,
                     "Vulkan's validation layer is not installed: install the Vulkan SDK, or on "
                     "Debian and Ubuntu the package vulkan-validationlayers")
              : fail(ErrorCode::NoDevice, "the Vulkan layer {} is not installed", name));
}

} // namespace

Result<VkInstance> create_instance(const VkInstanceCreateInfo& info) {
    return attempt([&] {
        for (const char* layer : std::span(info.ppEnabledLayerNames, info.enabledLayerCount)) {
            require_layer(layer);
        }
        vk::InstanceCreateInfo whole;
        static_cast<VkInstanceCreateInfo&>(whole) = info;
        std::vector<const char*> extensions(info.ppEnabledExtensionNames,
                                            info.ppEnabledExtensionNames +
                                                info.enabledExtensionCount);
        if (lists(vk::enumerateInstanceExtensionProperties(),
                  VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
            add_once(extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
            whole.flags |= vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
        }
        whole.enabledExtensionCount = count_of(extensions);
        whole.ppEnabledExtensionNames = extensions.data();
        try {
            return static_cast<VkInstance>(vk::createInstance(whole));
        } catch (const vk::IncompatibleDriverError&) {
            raise(no_driver());
        }
    });
}

Loader::Loader(const DeviceSettings& settings, std::vector<const char*> extensions)
    : on_message_(settings.on_message ? settings.on_message : print_message) {
    using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
    using Kind = vk::DebugUtilsMessageTypeFlagBitsEXT;
    // General messages are left out: they are the loader's, about other vendors' drivers.
    const vk::DebugUtilsMessengerCreateInfoEXT messages{
        .messageSeverity = Severity::eWarning | Severity::eError,
        .messageType = Kind::eValidation | Kind::ePerformance,
        .pfnUserCallback = forward_message,
        .pUserData = &on_message_};
    const auto synchronisation = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT checks{.pNext = &messages,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronisation};

    const vk::ApplicationInfo application{.pEngineName = "Stillframe",
                                          .apiVersion = VK_API_VERSION_1_3};
    vk::InstanceCreateInfo info{.pApplicationInfo = &application};
    if (settings.validate) {
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        add_once(extensions, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        add_once(extensions, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    }
    info.enabledExtensionCount = count_of(extensions);
    info.ppEnabledExtensionNames = extensions.data();
    instance_ = vk::raii::Instance(context_, or_raise(create_instance(info)));
    if (settings.validate) {
        messenger_ = instance_.createDebugUtilsMessengerEXT(messages);
    }
}

Loader::Loader(VkInstance borrowed) : instance_(context_, borrowed), borrowed_(true) {}

Loader::~Loader() {
    if (borrowed_) {
        instance_.release();
    }
}

} // namespace stillframe::vulkan
