#include "vulkan/loader.hpp"

#include "vulkan/device_choice.hpp"
#include "vulkan/errors.hpp"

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

void require_validation_layer(const vk::raii::Context& context) {
    const auto is_it = [](const vk::LayerProperties& layer) {
        return std::string_view(layer.layerName.data()) == validation_layer;
    };
    if (std::ranges::none_of(context.enumerateInstanceLayerProperties(), is_it)) {
        raise(fail(ErrorCode::NoDevice,
                   "Vulkan's validation layer is not installed: install the Vulkan SDK, or on "
                   "Debian and Ubuntu the package vulkan-validationlayers"));
    }
}

} // namespace

Loader::Loader(const DeviceSettings& settings)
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
    const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};

    const vk::ApplicationInfo application{.pEngineName = "Stillframe",
                                          .apiVersion = VK_API_VERSION_1_3};
    vk::InstanceCreateInfo info{.pApplicationInfo = &application};
    if (settings.validate) {
        require_validation_layer(context_);
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        info.enabledExtensionCount = count_of(extensions);
        info.ppEnabledExtensionNames = extensions.data();
    }
    try {
        instance_ = context_.createInstance(info);
    } catch (const vk::IncompatibleDriverError&) {
        raise(no_driver());
    }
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
