#include "vulkan/window/image_chain.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/resources/target_image.hpp"
#include "vulkan/window/surface_choices.hpp"

#include <array>
#include <limits>

namespace stillframe::vulkan {
namespace {

vk::raii::SwapchainKHR open_swapchain(const WindowDevice& window,
                                      const vk::SurfaceCapabilitiesKHR& can, Extent size,
                                      bool vsync, vk::SwapchainKHR old) {
    const Device& device = *window.device;
    const std::uint32_t wanted = std::max(can.minImageCount, 3U);
    const std::array families{device.queue_family(), window.present_family};
    // Shared images need no transfer of ownership on their way to a separate present queue.
    const bool shared = families[0] != families[1];
    return device.handle().createSwapchainKHR(
        {.surface = window.surface,
         .minImageCount = can.maxImageCount == 0 ? wanted : std::min(wanted, can.maxImageCount),
         .imageFormat = window.format.format,
         .imageColorSpace = window.format.colorSpace,
         .imageExtent = {size.width, size.height},
         .imageArrayLayers = 1,
         .imageUsage = window.usage,
         .imageSharingMode = shared ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
         .queueFamilyIndexCount = shared ? 2U : 0U,
         .pQueueFamilyIndices = families.data(),
         .preTransform = choose_transform(can),
         .compositeAlpha = choose_alpha(can),
         .presentMode = choose_present_mode(
             device.physical().getSurfacePresentModesKHR(window.surface), vsync),
         .clipped = VK_TRUE,
         .oldSwapchain = old});
}

} // namespace

ImageChain::ImageChain(const WindowDevice& window, Queue& queue,
                       const vk::SurfaceCapabilitiesKHR& can, Extent size, bool vsync,
                       const ImageChain* old)
    : window_(window), queue_(queue), size_(size), vsync_(vsync),
      turned_(choose_transform(can) != can.currentTransform),
      handle_(open_swapchain(window, can, size, vsync, old != nullptr ? *old->handle_ : nullptr)) {
    const vk::raii::Device& device = window.device->handle();
    for (const auto image : handle_.getImages()) {
        vk::raii::ImageView view = device.createImageView(
            {.image = image,
             .viewType = vk::ImageViewType::e2D,
             .format = window.format.format,
             .subresourceRange = {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1}});
        HostImage host = window.image_of(size);
        host.image = image;
        host.view = *view;
        entries_.push_back({std::move(view), device.createSemaphore({}),
                            std::make_shared<TargetImage>(window.device, std::move(host))});
    }
    // With one to spare, it is the images or the upload ring that hold a frame back.
    while (turns_.size() <= entries_.size()) {
        turns_.push_back({device.createSemaphore({})});
    }
}

ImageChain::~ImageChain() {
    // These fail only on a lost device, which is as idle as it will ever be.
    const vk::Queue drawing = window_.device->queue();
    if (acquired_) {
        // The window system may still signal that semaphore, so it cannot go until it is waited
        // for.
        const VkSubmitInfo2 retire{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                   .waitSemaphoreInfoCount = 1,
                                   .pWaitSemaphoreInfos = &wait_};
        static_cast<void>(vkQueueSubmit2(drawing, 1, &retire, VK_NULL_HANDLE));
    }
    static_cast<void>(vkQueueWaitIdle(drawing));
    static_cast<void>(vkQueueWaitIdle(window_.present_queue));
}

bool ImageChain::note(vk::Result result, const char* call) {
    if (result == vk::Result::eErrorOutOfDateKHR) {
        outdated_ = true;
        return false;
    }
    if (result == vk::Result::eSuboptimalKHR) {
        // Images that must be turned are always called suboptimal, and so would another chain's be.
        outdated_ |= !turned_;
        return true;
    }
    outdated_ |= result != vk::Result::eSuccess;
    check(result, call);
    return true;
}

ImageRef ImageChain::acquire() {
    if (acquired_) {
        return entries_[*acquired_].image;
    }
    const Turn& turn = turns_[turn_];
    queue_.wait(turn.fence);
    std::uint32_t index = 0;
    if (!note((*window_.device->handle())
                  .acquireNextImageKHR(*handle_, std::numeric_limits<std::uint64_t>::max(),
                                       *turn.available, nullptr, &index),
              "vkAcquireNextImageKHR")) {
        return nullptr;
    }
    acquired_ = index;
    // Uploads, compute passes and shadows need not wait for the image.
    wait_ = vk::SemaphoreSubmitInfo{.semaphore = *turn.available,
                                    .stageMask = Stage::eColorAttachmentOutput};
    signal_ = vk::SemaphoreSubmitInfo{.semaphore = *entries_[index].drawn,
                                      .stageMask = Stage::eAllCommands};
    return entries_[index].image;
}

void ImageChain::present() {
    const std::uint32_t index = *std::exchange(acquired_, std::nullopt);
    turns_[turn_].fence = queue_.submitted();
    turn_ = (turn_ + 1) % turns_.size();

    // Vulkan forbids presenting behind a submission that the host is holding back.
    queue_.wait_until_none_held();
    const vk::PresentInfoKHR info{.waitSemaphoreCount = 1,
                                  .pWaitSemaphores = &*entries_[index].drawn,
                                  .swapchainCount = 1,
                                  .pSwapchains = &*handle_,
                                  .pImageIndices = &index};
    note(window_.present_queue.presentKHR(&info), "vkQueuePresentKHR");
}

} // namespace stillframe::vulkan
