#pragma once

/// \file
/// For a host that uses Vulkan itself. Only this header and swapchain.hpp show Vulkan's types.

#include <stillframe/vulkan/renderer.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace stillframe::vulkan {

/// Handles that stay the host's. They must outlive the renderer, its images and its read-backs.
struct HostDevice {
    VkInstance instance = VK_NULL_HANDLE; ///< Made for Vulkan 1.3 or later.
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE; ///< From `create_device` or `enable_required_features`.
    /// One that does graphics and compute. The renderer uses it only inside its own calls, during
    /// which no other thread may.
    VkQueue queue = VK_NULL_HANDLE;
    std::uint32_t queue_family = 0;
};

/// `vkCreateInstance`, with portability drivers such as MoltenVK made visible. The caller destroys
/// it. Fails with `NoDevice`, saying what to install, if there is no driver or a layer is missing.
[[nodiscard]] Result<VkInstance> create_instance(const VkInstanceCreateInfo& info);

/// A host's own demand of a device, such as presenting to its window. It fails with the reason.
using DeviceCheck = std::function<Result<>(VkPhysicalDevice)>;

/// The device that `Renderer::create` would take, among those that also pass `check`.
[[nodiscard]] Result<VkPhysicalDevice>
choose_device(VkInstance instance, const DeviceSettings& settings, const DeviceCheck& check = {});
/// The same, with only a `DeviceSettings::name`.
[[nodiscard]] inline Result<VkPhysicalDevice> choose_device(VkInstance instance,
                                                            const std::string& name = {}) {
    DeviceSettings settings;
    settings.name = name;
    return choose_device(instance, settings);
}

/// A device with all that the renderer uses, those extensions, and one queue of each of those
/// families, which may repeat. The caller destroys it.
[[nodiscard]] Result<VkDevice> create_device(VkPhysicalDevice physical,
                                             std::span<const std::uint32_t> queue_families,
                                             std::span<const char* const> extensions = {});

/// For a host that calls `vkCreateDevice` itself. Switches on what the renderer uses, and leaves
/// the other members as they are. Given the device, it leaves out `multiDrawIndirect` and
/// `samplerAnisotropy` where they are lacking, and the renderer does without. On a device that has
/// `VK_KHR_portability_subset`, the host enables that too, with `mutableComparisonSamplers`.
void enable_required_features(VkPhysicalDeviceFeatures& core,
                              VkPhysicalDeviceVulkan12Features& vulkan12,
                              VkPhysicalDeviceVulkan13Features& vulkan13,
                              VkPhysicalDevice physical = VK_NULL_HANDLE);

/// A renderer on the host's device. `settings.device` is ignored.
[[nodiscard]] Result<Renderer> adopt_device(const HostDevice& host,
                                            const RendererSettings& settings = {});

/// A colour attachment with one sample, owned by the renderer's queue family.
struct HostImage {
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE; ///< Of its first level and layer.
    /// The view's. A floating-point format gets linear colours, and any other gets them in sRGB.
    VkFormat format = VK_FORMAT_UNDEFINED;
    Extent size;
    /// How each frame finds it. If that is undefined, what no view covers is cleared.
    VkImageLayout layout_before = VK_IMAGE_LAYOUT_UNDEFINED;
    /// How each frame leaves it. Barriers order the frame after all earlier work on the queue and
    /// before all later work, so the host's next pass needs none of its own.
    VkImageLayout layout_after = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    /// Released once the wrapper has gone and the device has finished every frame drawn into it.
    std::shared_ptr<const void> owner;
    /// Whether it has `VK_IMAGE_USAGE_TRANSFER_SRC_BIT`. If not, `Output::over` takes it to be
    /// opaque, and blends its values as they are, which for a UNORM format is in sRGB.
    bool copyable = false;
};

/// Makes one of your images a target for the renderer. Fails if the device cannot draw to that
/// format. Safe on any thread.
[[nodiscard]] Result<ImageRef> wrap_image(Renderer& renderer, const HostImage& image);

/// The host's additions to a submission.
struct HostSemaphores {
    std::span<const VkSemaphoreSubmitInfo> wait;
    std::span<const VkSemaphoreSubmitInfo> signal;
};

/// As `Renderer::draw`. If it fails, no semaphore is waited for or signalled.
[[nodiscard]] Result<> draw(Renderer& renderer, const Snapshot& frame, const Outputs& outputs,
                            const HostSemaphores& semaphores);

/// The timeline semaphore that counts the renderer's fences. See `RendererFigures`.
///
/// A `device_delay` holds a submission on a semaphore that the host has yet to signal, and Vulkan
/// forbids presenting behind one. While there is a delay, wait for the fence before presenting.
[[nodiscard]] VkSemaphore timeline(const Renderer& renderer);

} // namespace stillframe::vulkan
