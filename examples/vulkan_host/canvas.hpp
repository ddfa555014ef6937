#pragma once

#include "gpu.hpp"

/// The host's own target. In a program with a window, this is a swapchain image.
struct Canvas {
    static constexpr std::uint32_t side = 256;
    static constexpr vk::Format format = vk::Format::eR8G8B8A8Srgb;
    static constexpr vk::ImageSubresourceRange whole{vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};

    const Gpu& gpu;
    vk::raii::Image image{
        gpu.device,
        {.imageType = vk::ImageType::e2D,
         .format = format,
         .extent = {side, side, 1},
         .mipLevels = 1,
         .arrayLayers = 1,
         .usage = vk::ImageUsageFlagBits::eColorAttachment | vk::ImageUsageFlagBits::eTransferSrc}};
    vk::raii::DeviceMemory memory = gpu.back(image, vk::MemoryPropertyFlagBits::eDeviceLocal);
    vk::raii::ImageView view{gpu.device,
                             {.image = *image,
                              .viewType = vk::ImageViewType::e2D,
                              .format = format,
                              .subresourceRange = whole}};

    /// Waits for the queue, and gives the pixels as RGBA.
    [[nodiscard]] std::vector<std::uint8_t> read() const {
        using Access = vk::AccessFlagBits;
        using Stage = vk::PipelineStageFlagBits;
        using Memory = vk::MemoryPropertyFlagBits;
        constexpr std::size_t bytes = side * side * 4;
        const vk::raii::Buffer buffer{
            gpu.device, {.size = bytes, .usage = vk::BufferUsageFlagBits::eTransferDst}};
        const auto host_memory = gpu.back(buffer, Memory::eHostVisible | Memory::eHostCoherent);

        const auto copy = gpu.record([&](vk::CommandBuffer commands) {
            const vk::ImageMemoryBarrier drawn{.srcAccessMask = Access::eColorAttachmentWrite,
                                               .dstAccessMask = Access::eTransferRead,
                                               .oldLayout =
                                                   vk::ImageLayout::eColorAttachmentOptimal,
                                               .newLayout = vk::ImageLayout::eTransferSrcOptimal,
                                               .image = *image,
                                               .subresourceRange = whole};
            const vk::BufferImageCopy all{.imageSubresource = {whole.aspectMask, 0, 0, 1},
                                          .imageExtent = {side, side, 1}};
            const vk::MemoryBarrier copied{.srcAccessMask = Access::eTransferWrite,
                                           .dstAccessMask = Access::eHostRead};
            commands.pipelineBarrier(Stage::eColorAttachmentOutput, Stage::eTransfer, {}, {}, {},
                                     drawn);
            commands.copyImageToBuffer(*image, drawn.newLayout, *buffer, all);
            commands.pipelineBarrier(Stage::eTransfer, Stage::eHost, {}, copied, {}, {});
        });
        gpu.submit(copy);
        gpu.queue.waitIdle();
        const auto* first = static_cast<const std::uint8_t*>(host_memory.mapMemory(0, bytes));
        return {first, first + bytes};
    }
};
