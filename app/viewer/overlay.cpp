#include "viewer/overlay.hpp"

#include <backends/imgui_impl_vulkan.h>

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

vk::raii::DescriptorPool make_font_pool(const WindowDevice& gpu) {
    const vk::DescriptorPoolSize font{vk::DescriptorType::eCombinedImageSampler, 1};
    return gpu.device.createDescriptorPool({.maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &font});
}

void throw_unless_success(VkResult result) {
    vk::resultCheck(static_cast<vk::Result>(result), "Dear ImGui");
}

} // namespace

Overlay::Overlay(const WindowDevice& gpu, std::uint32_t turns)
    : gpu_(gpu), pass_(make_overlay_pass(gpu)), descriptors_(make_font_pool(gpu)),
      pool_(gpu.device, {.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                         .queueFamilyIndex = gpu.families.drawing}) {
    for (vk::raii::CommandBuffer& commands :
         gpu.device.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = turns})) {
        turns_.push_back({std::move(commands),
                          gpu.device.createFence({.flags = vk::FenceCreateFlagBits::eSignaled}),
                          gpu.device.createSemaphore({})});
    }
    // The back end goes round `ImageCount` sets of buffers with no fence, so there is one a turn.
    ImGui_ImplVulkan_InitInfo backend{.Instance = *gpu.instance,
                                      .PhysicalDevice = *gpu.physical,
                                      .Device = *gpu.device,
                                      .QueueFamily = gpu.families.drawing,
                                      .Queue = *gpu.drawing_queue,
                                      .DescriptorPool = *descriptors_,
                                      .MinImageCount = turns,
                                      .ImageCount = turns,
                                      .MSAASamples = VK_SAMPLE_COUNT_1_BIT,
                                      .CheckVkResultFn = throw_unless_success};
    ImGui_ImplVulkan_Init(&backend, *pass_);
    upload_fonts();
}

Overlay::~Overlay() {
    ImGui_ImplVulkan_Shutdown();
}

void Overlay::upload_fonts() const {
    const vk::raii::CommandBuffer& commands = turns_.front().commands;
    commands.begin({});
    ImGui_ImplVulkan_CreateFontsTexture(*commands);
    commands.end();
    gpu_.drawing_queue.submit(
        vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands});
    gpu_.drawing_queue.waitIdle();
    ImGui_ImplVulkan_DestroyFontUploadObjects();
}

vk::Semaphore Overlay::await_turn() const {
    const Turn& turn = turns_[turn_];
    static_cast<void>(
        gpu_.device.waitForFences(*turn.done, VK_TRUE, std::numeric_limits<std::uint64_t>::max()));
    return *turn.image_available;
}

void Overlay::submit(const UiFrame& ui, const Swapchain& swapchain) {
    const Turn& turn = turns_[turn_];
    const Swapchain::Image& image = *swapchain.acquired();
    turn.commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    turn.commands.beginRenderPass(
        {.renderPass = *pass_,
         .framebuffer = *image.framebuffer,
         .renderArea = {.extent = {swapchain.size().width, swapchain.size().height}}},
        vk::SubpassContents::eInline);
    {
        const auto lock = lock_imgui();
        ImDrawData data = ui.draw_data();
        ImGui_ImplVulkan_RenderDrawData(&data, *turn.commands);
    }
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
