#include "vulkan/resources/device_texture.hpp"

#include "base/fail.hpp"
#include "vulkan/resources/target_image.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {
namespace {

vk::ImageSubresourceLayers level_layers(std::uint32_t level) {
    return {.aspectMask = vk::ImageAspectFlagBits::eColor, .mipLevel = level, .layerCount = 1};
}

std::array<vk::Offset3D, 2> level_corners(Extent size, std::uint32_t level) {
    const auto side = [&](std::uint32_t full) {
        return static_cast<std::int32_t>(std::max(full >> level, 1U));
    };
    return {vk::Offset3D{}, vk::Offset3D{side(size.width), side(size.height), 1}};
}

} // namespace

// A blit filters an sRGB format in linear light.
void make_mipmaps(vk::CommandBuffer commands, const DeviceImage& image) {
    const ImageDesc& desc = image.desc();
    for (std::uint32_t level = 0; level < desc.levels; ++level) {
        if (level > 0) {
            const vk::ImageBlit halving{level_layers(level - 1),
                                        level_corners(desc.size, level - 1), level_layers(level),
                                        level_corners(desc.size, level)};
            commands.blitImage(image.image(), use::copy_source.layout, image.image(),
                               use::copy_destination.layout, halving, vk::Filter::eLinear);
        }
        transition(commands, image.image(), {vk::ImageAspectFlagBits::eColor, level, 1, 0, 1},
                   use::copy_destination, use::copy_source);
    }
    image.transition(commands, use::copy_source, use::sampled);
}

ImageDesc image_for(const TextureDesc& texture, ColorSpace space) {
    using enum vk::ImageUsageFlagBits;
    const Extent size = texture.size;
    return {.size = size,
            .format =
                space == ColorSpace::Srgb ? vk::Format::eR8G8B8A8Srgb : vk::Format::eR8G8B8A8Unorm,
            .usage = eSampled | eTransferSrc | eTransferDst,
            .levels =
                static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height)))};
}

Result<> check_texture(const TextureRef& texture, const Device& device) {
    const TextureDesc& desc = texture->desc();
    if (const TargetImage* image = TargetImage::behind(texture)) {
        return image->belongs_to(device)
                   ? Result<>()
                   : fail(ErrorCode::StaleTarget, "the texture '{}' shows another renderer's image",
                          desc.name);
    }
    if (texture->host_handle()) {
        return fail(ErrorCode::Unsupported,
                    "the texture '{}' is a host's handle, which only the host's own renderer can "
                    "draw",
                    desc.name);
    }
    if (const Result<> fits = check_image(image_for(desc, desc.color_space), device.limits());
        !fits) {
        return fail(fits.error().code, "the texture '{}' {}: scale it down", desc.name,
                    fits.error().message);
    }
    return {};
}

DeviceImage upload_texture(const TextureDesc& texture, ColorSpace space, Staging& staging) {
    DeviceImage image(staging.device(), image_for(texture, space));
    const vk::CommandBuffer commands = staging.commands();
    image.transition(commands, use::discarded, use::copy_destination);
    staging.copy(std::as_bytes(std::span(texture.rgba)), image.image(), texture.size.width);
    make_mipmaps(commands, image);
    return image;
}

} // namespace stillframe::vulkan
