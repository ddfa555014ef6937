#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <optional>

namespace stillframe::test {

/// Makes the X server's surfaces behave like another window system's, for as long as it lives.
struct WindowSystem {
    struct Quirks {
        bool presents = true;
        std::optional<VkExtent2D> extent; ///< What surfaces give as their current one.
        bool copyable = true;             ///< Whether their images may be copied from.
        /// What the next call gives. An acquire that fails does not reach the driver.
        VkResult next_acquire = VK_SUCCESS;
        VkResult next_present = VK_SUCCESS;
    };

    explicit WindowSystem(const Quirks& given);
    WindowSystem(const WindowSystem&) = delete;
    ~WindowSystem();

    Quirks quirks;
    std::atomic<int> presented = 0; ///< Counted before the driver is asked.
    int chains = 0;                 ///< How many swapchains have been asked for an image.
    VkSwapchainKHR last_chain = VK_NULL_HANDLE;
};

} // namespace stillframe::test
