#pragma once

#include "vulkan/device/vk.hpp"

#include <stillframe/vulkan/settings.hpp>

namespace stillframe::vulkan {

/// The way to the drivers: a Vulkan instance of the renderer's own, or a host's that is left alive.
class Loader {
public:
    explicit Loader(const DeviceSettings& settings, std::vector<const char*> extensions = {});
    explicit Loader(VkInstance borrowed);
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;
    ~Loader();

    [[nodiscard]] const vk::raii::Instance& instance() const { return instance_; }

private:
    std::function<void(std::string_view)> on_message_;
    vk::raii::Context context_{vkGetInstanceProcAddr};
    vk::raii::Instance instance_{nullptr};
    vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
    bool borrowed_ = false;
};

} // namespace stillframe::vulkan
