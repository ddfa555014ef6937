#include "viewer/overlay.hpp"

#include <limits>

namespace stillframe::app {
namespace {

vk::raii::RenderPass make_overlay_pass(const WindowDevice& gpu) {
    const vk::AttachmentDescription picture{.format = gpu.format.format,
                                            .loadOp = vk::AttachmentLoadOp::eLoad,
                                            .storeOp = vk::AttachmentStoreOp::eStore,
                                            .initialLayout =
                                                vk::ImageLayout::eColorAttachmentOptimal,
                                            .finalLayout = vk::ImageLayout::ePresentSrcKHR};
    const vk::AttachmentReference target{0, vk::ImageLayout::eColorAttachmentOptimal};
    const vk::SubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &target};
    return gpu.device.createRenderPass({.attachmentCount = 1,
                                        .pAttachments = &picture,
                                        .subpassCount = 1,
                                        .pSubpasses = &subpass});
}

} // namespace

Overlay::Overlay(const WindowDevice& gpu, std::uint32_t turns)
    : gpu_(gpu), pass_(make_overlay_pass(gpu)),
      pool_(gpu.device, {.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                         .queueFamilyIndex = gpu.families.drawing}),
      painter_(gpu, *pass_, *pool_) {
    for (vk::raii::CommandBuffer& commands :
         gpu.device.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = turns})) {
        turns_.push_back({std::move(commands),
                          gpu.device.createFence({.flags = vk::FenceCreateFlagBits::eSignaled}),
                          gpu.device.createSemaphore({})});
    }
}

vk::Semaphore Overlay::await_turn() const {
    const Turn& turn = turns_[turn_];
    static_cast<void>(
        gpu_.device.waitForFences(*turn.done, VK_TRUE, std::numeric_limits<std::uint64_t>::max()));
    return *turn.image_available;
}

void Overlay::submit(const UiFrame& ui, const Swapchain& swapchain) {
    Turn& turn = turns_[turn_];
    const Swapchain::Image& image = *swapchain.acquired();
    turn.commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    turn.commands.beginRenderPass(
        {.renderPass = *pass_,
         .framebuffer = *image.framebuffer,
         .renderArea = {.extent = {swapchain.size().width, swapchain.size().height}}},
        vk::SubpassContents::eInline);
    painter_.paint(turn.commands, ui, swapchain.size(), turn.geometry);
    turn.commands.endRenderPass();
    turn.commands.end();

    gpu_.device.resetFences(*turn.done);
    gpu_.drawing_queue.submit(vk::SubmitInfo{.commandBufferCount = 1,
                                             .pCommandBuffers = &*turn.commands,
                                             .signalSemaphoreCount = 1,
                                             .pSignalSemaphores = &*image.finished},
                              *turn.done);
    turn_ = (turn_ + 1) % turns_.size();
}

} // namespace stillframe::app
