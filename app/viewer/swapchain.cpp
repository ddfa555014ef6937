#include "viewer/swapchain.hpp"

#include "vulkan/device/errors.hpp"

#include <limits>

namespace stillframe::app {
namespace {

[[noreturn]] void raise_outgrown(Extent size) {
    vulkan::raise(
        fail(ErrorCode::StaleTarget, "the window is no longer {}x{}", size.width, size.height));
}

vk::raii::SwapchainKHR open_swapchain(const WindowDevice& gpu,
                                      const vk::SurfaceCapabilitiesKHR& can, Extent size,
                                      vk::SwapchainKHR old) {
    // The window may have changed again since the main thread last heard of it.
    if (size.width < can.minImageExtent.width || size.width > can.maxImageExtent.width ||
        size.height < can.minImageExtent.height || size.height > can.maxImageExtent.height) {
        raise_outgrown(size);
    }
    const std::uint32_t wanted = std::max(can.minImageCount, 3U);
    const std::array families{gpu.families.drawing, gpu.families.presenting};
    // Shared images need no transfer of ownership on their way to a separate present queue.
    const bool shared = families[0] != families[1];
    const auto opaque = vk::CompositeAlphaFlagBitsKHR::eOpaque;
    return gpu.device.createSwapchainKHR(
        {.surface = *gpu.surface,
         .minImageCount = can.maxImageCount == 0 ? wanted : std::min(wanted, can.maxImageCount),
         .imageFormat = gpu.format.format,
         .imageColorSpace = gpu.format.colorSpace,
         .imageExtent = {size.width, size.height},
         .imageArrayLayers = 1,
         .imageUsage = vk::ImageUsageFlagBits::eColorAttachment,
         .imageSharingMode = shared ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
         .queueFamilyIndexCount = shared ? 2U : 0U,
         .pQueueFamilyIndices = families.data(),
         .preTransform = choose_transform(can),
         .compositeAlpha = (can.supportedCompositeAlpha & opaque)
                               ? opaque
                               : vk::CompositeAlphaFlagBitsKHR::eInherit,
         .presentMode = vk::PresentModeKHR::eFifo,
         .clipped = VK_TRUE,
         .oldSwapchain = old});
}

} // namespace

vk::SurfaceTransformFlagBitsKHR choose_transform(const vk::SurfaceCapabilitiesKHR& can) {
    const auto upright = vk::SurfaceTransformFlagBitsKHR::eIdentity;
    return (can.supportedTransforms & upright) ? upright : can.currentTransform;
}

Swapchain::Swapchain(const WindowDevice& gpu, vulkan::Renderer& renderer, vk::RenderPass overlay,
                     Extent size, const Swapchain* old)
    : gpu_(gpu), size_(size) {
    const vk::SurfaceCapabilitiesKHR can = gpu.physical.getSurfaceCapabilitiesKHR(*gpu.surface);
    turned_ = choose_transform(can) != can.currentTransform;
    handle_ = open_swapchain(gpu, can, size, old != nullptr ? *old->handle_ : nullptr);
    for (const auto image : handle_.getImages()) {
        vk::raii::ImageView view = gpu.device.createImageView(
            {.image = image,
             .viewType = vk::ImageViewType::e2D,
             .format = gpu.format.format,
             .subresourceRange = {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1}});
        vk::raii::Framebuffer framebuffer = gpu.device.createFramebuffer({.renderPass = overlay,
                                                                          .attachmentCount = 1,
                                                                          .pAttachments = &*view,
                                                                          .width = size.width,
                                                                          .height = size.height,
                                                                          .layers = 1});
        vulkan::ImageRef target = vulkan::or_raise(vulkan::wrap_image(
            renderer, {image, *view, static_cast<VkFormat>(gpu.format.format), size}));
        images_.push_back({std::move(view), std::move(framebuffer), gpu.device.createSemaphore({}),
                           std::move(target)});
    }
}

/// Images that must be turned are always called suboptimal, and so would another swapchain's be.
bool Swapchain::asks_for_another(vk::Result result) const {
    return result == vk::Result::eSuboptimalKHR && !turned_;
}

void Swapchain::acquire(vk::Semaphore available) {
    try {
        const auto [result, index] =
            handle_.acquireNextImage(std::numeric_limits<std::uint64_t>::max(), available);
        index_ = index;
        outdated_ = asks_for_another(result);
    } catch (const vk::OutOfDateKHRError&) {
        outdated_ = true;
        raise_outgrown(size_);
    }
}

void Swapchain::present() {
    const std::uint32_t index = *std::exchange(index_, std::nullopt);
    try {
        outdated_ |= asks_for_another(
            gpu_.presenting_queue.presentKHR({.waitSemaphoreCount = 1,
                                              .pWaitSemaphores = &*images_[index].finished,
                                              .swapchainCount = 1,
                                              .pSwapchains = &*handle_,
                                              .pImageIndices = &index}));
    } catch (const vk::OutOfDateKHRError&) {
        outdated_ = true;
    }
}

} // namespace stillframe::app
