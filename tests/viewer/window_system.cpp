#include "window_system.hpp"

#include <dlfcn.h>

#include <utility>

namespace {

stillframe::test::WindowSystem* pretended = nullptr;

template <class Function>
Function* from_loader(Function* /*ours*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

stillframe::test::WindowSystem::WindowSystem(const Quirks& given) : quirks(given) {
    pretended = this;
}

stillframe::test::WindowSystem::~WindowSystem() {
    pretended = nullptr;
}

// These take the place of the loader's functions in this program.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, std::uint32_t family,
                                              VkSurfaceKHR surface, VkBool32* supported) {
    const VkResult result = from_loader(vkGetPhysicalDeviceSurfaceSupportKHR,
                                        __func__)(physical, family, surface, supported);
    if (pretended != nullptr && !pretended->quirks.presents) {
        *supported = VK_FALSE;
    }
    return result;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR* can) {
    const VkResult result =
        from_loader(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, __func__)(physical, surface, can);
    if (pretended != nullptr) {
        can->currentExtent = pretended->quirks.extent.value_or(can->currentExtent);
        if (!pretended->quirks.copyable) {
            can->supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        }
    }
    return result;
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR chain, std::uint64_t timeout,
                               VkSemaphore semaphore, VkFence fence, std::uint32_t* index) {
    VkResult forced = VK_SUCCESS;
    if (pretended != nullptr) {
        pretended->chains += std::exchange(pretended->last_chain, chain) == chain ? 0 : 1;
        forced = std::exchange(pretended->quirks.next_acquire, VK_SUCCESS);
    }
    if (forced < VK_SUCCESS) {
        return forced;
    }
    const VkResult result = from_loader(vkAcquireNextImageKHR, __func__)(device, chain, timeout,
                                                                         semaphore, fence, index);
    return result == VK_SUCCESS ? forced : result;
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* info) {
    if (pretended != nullptr) {
        ++pretended->presented;
    }
    const VkResult result = from_loader(vkQueuePresentKHR, __func__)(queue, info);
    if (pretended == nullptr || result < VK_SUCCESS) {
        return result;
    }
    const VkResult forced = std::exchange(pretended->quirks.next_present, VK_SUCCESS);
    return result == VK_SUCCESS ? forced : result;
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
