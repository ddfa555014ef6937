#include "vulkan/device/device_image.hpp"

#include "vulkan/device/errors.hpp"

#include <vulkan/vulkan_format_traits.hpp>

namespace stillframe::vulkan {

Result<> check_image(const ImageDesc& desc, const Limits& limits) {
    const Extent size = desc.size;
    if (size.width > limits.image_side || size.height > limits.image_side) {
        return fail(ErrorCode::LimitExceeded, "is {}x{}, and the device allows {} a side",
                    size.width, size.height, limits.image_side);
    }
    std::uint64_t bytes = std::uint64_t{size.width} * size.height * vk::blockSize(desc.format) *
                          static_cast<std::uint32_t>(desc.samples) /
                          vk::texelsPerBlock(desc.format);
    bytes += desc.levels > 1 ? bytes / 3 : 0;
    if (bytes > limits.image_bytes) {
        return fail(ErrorCode::LimitExceeded,
                    "is {}x{}, which takes {} bytes in one piece, and the device allows {}",
                    size.width, size.height, bytes, limits.image_bytes);
    }
    return {};
}

DeviceImage::DeviceImage(const Device& device, const ImageDesc& desc) : desc_(desc) {
    if (const Result<> fits = check_image(desc, device.limits()); !fits) {
        raise(fail(fits.error().code, "an image {}", fits.error().message));
    }
    image_ = device.handle().createImage({
        .imageType = vk::ImageType::e2D,
        .format = desc.format,
        .extent = {desc.size.width, desc.size.height, 1},
        .mipLevels = desc.levels,
        .arrayLayers = 1,
        .samples = desc.samples,
        .usage = desc.usage,
    });
    memory_ = device.memory().allocate_image(*image_);
    image_.bindMemory(memory_.memory(), memory_.offset());
    view_ = device.allocating().createImageView({.image = *image_,
                                                 .viewType = vk::ImageViewType::e2D,
                                                 .format = desc.format,
                                                 .subresourceRange = whole()});
}

void DeviceImage::transition(vk::CommandBuffer commands, const Use& from, const Use& to) const {
    vulkan::transition(commands, *image_, whole(), from, to);
}

void DeviceImage::copy_out(vk::CommandBuffer commands, const vk::Rect2D& area, const Allocation& to,
                           std::size_t offset) const {
    const vk::BufferImageCopy region{
        .bufferOffset = to.offset() + offset,
        .imageSubresource = {.aspectMask = whole().aspectMask, .layerCount = 1},
        .imageOffset = {area.offset.x, area.offset.y, 0},
        .imageExtent = {area.extent.width, area.extent.height, 1}};
    commands.copyImageToBuffer(*image_, use::copy_source.layout, to.buffer(), region);
}

vk::ImageSubresourceRange DeviceImage::whole() const {
    return {.aspectMask = desc_.format == depth_format ? vk::ImageAspectFlagBits::eDepth
                                                       : vk::ImageAspectFlagBits::eColor,
            .levelCount = desc_.levels,
            .layerCount = 1};
}

} // namespace stillframe::vulkan
