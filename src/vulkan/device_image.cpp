#include "vulkan/device_image.hpp"

namespace stillframe::vulkan {

DeviceImage::DeviceImage(const Device& device, const ImageDesc& desc)
    : desc_(desc), image_(device.handle().createImage({
                       .imageType = vk::ImageType::e2D,
                       .format = desc.format,
                       .extent = {desc.size.width, desc.size.height, 1},
                       .mipLevels = desc.levels,
                       .arrayLayers = 1,
                       .samples = desc.samples,
                       .usage = desc.usage,
                   })) {
    memory_ = device.memory().allocate_image(image_.getMemoryRequirements());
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
