#include "vulkan/resources/device_texture.hpp"

#include "base/fail.hpp"
#include "vulkan/resources/cutout_levels.hpp"
#include "vulkan/resources/target_image.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {
namespace {

vk::Format format_of(TextureFormat format, ColorSpace space) {
    using enum vk::Format;
    // In the order of `TextureFormat`, each for the two colour spaces.
    constexpr std::array<std::array<vk::Format, 2>, 10> formats{
        {{eR8G8B8A8Srgb, eR8G8B8A8Unorm},
         {eR16G16B16A16Sfloat, eR16G16B16A16Sfloat},
         {eBc1RgbaSrgbBlock, eBc1RgbaUnormBlock},
         {eBc3SrgbBlock, eBc3UnormBlock},
         {eBc4UnormBlock, eBc4UnormBlock},
         {eBc5UnormBlock, eBc5UnormBlock},
         {eBc6HUfloatBlock, eBc6HUfloatBlock},
         {eBc7SrgbBlock, eBc7UnormBlock},
         {eEtc2R8G8B8A8SrgbBlock, eEtc2R8G8B8A8UnormBlock},
         {eAstc4x4SrgbBlock, eAstc4x4UnormBlock}}};
    return formats[static_cast<std::size_t>(format)][space == ColorSpace::Srgb ? 0 : 1];
}

vk::ImageSubresourceLayers level_layers(std::uint32_t level) {
    return {.aspectMask = vk::ImageAspectFlagBits::eColor, .mipLevel = level, .layerCount = 1};
}

/// The texels of one level along one axis, from `first` up to but not including `end`.
struct TexelRun {
    std::int32_t first;
    std::int32_t end;
};

/// Widens `changed`, in a level with that many texels, to a run that gives just what a blit of the
/// whole level would, and returns the run of the next level that it gives.
TexelRun halve(TexelRun& changed, std::uint32_t texels) {
    const auto side = static_cast<std::int32_t>(std::max(texels, 1U));
    changed =
        side % 2 == 0 ? TexelRun{changed.first & ~1, (changed.end + 1) & ~1} : TexelRun{0, side};
    return {changed.first / 2, std::max(changed.end / 2, 1)};
}

std::array<vk::Offset3D, 2> corners_of(TexelRun x, TexelRun y) {
    return {vk::Offset3D{x.first, y.first, 0}, vk::Offset3D{x.end, y.end, 1}};
}

} // namespace

// A blit filters an sRGB format in linear light.
void make_mipmaps(vk::CommandBuffer commands, const DeviceImage& image,
                  const std::optional<vk::Rect2D>& changed) {
    const ImageDesc& desc = image.desc();
    const auto [corner, size] =
        changed.value_or(vk::Rect2D{.extent = {desc.size.width, desc.size.height}});
    TexelRun x{corner.x, corner.x + static_cast<std::int32_t>(size.width)};
    TexelRun y{corner.y, corner.y + static_cast<std::int32_t>(size.height)};
    for (std::uint32_t level = 0; level < desc.levels; ++level) {
        if (level > 0) {
            const TexelRun next_x = halve(x, desc.size.width >> (level - 1));
            const TexelRun next_y = halve(y, desc.size.height >> (level - 1));
            const vk::ImageBlit halving{level_layers(level - 1), corners_of(x, y),
                                        level_layers(level), corners_of(next_x, next_y)};
            x = next_x;
            y = next_y;
            commands.blitImage(image.image(), use::copy_source.layout, image.image(),
                               use::copy_destination.layout, halving, vk::Filter::eLinear);
        }
        transition(commands, image.image(), {vk::ImageAspectFlagBits::eColor, level, 1, 0, 1},
                   use::copy_destination, use::copy_source);
    }
    image.transition(commands, use::copy_source, use::sampled);
}

bool can_sample(const Device& device, TextureFormat format) {
    return format <= TextureFormat::Astc4x4 &&
           static_cast<bool>(device.physical()
                                 .getFormatProperties(format_of(format, ColorSpace::Srgb))
                                 .optimalTilingFeatures &
                             vk::FormatFeatureFlagBits::eSampledImageFilterLinear);
}

ImageDesc image_for(const TextureDesc& texture, ColorSpace space) {
    using enum vk::ImageUsageFlagBits;
    const Extent size = texture.size;
    const bool makes_levels = texture.levels == 1 && texture.format <= TextureFormat::Rgba16F;
    return {.size = size,
            .format = format_of(texture.format, space),
            .usage = eSampled | eTransferSrc | eTransferDst,
            .levels = makes_levels ? static_cast<std::uint32_t>(
                                         std::bit_width(std::max(size.width, size.height)))
                                   : texture.levels};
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
    if (desc.format > TextureFormat::Rgba16F && !can_sample(device, desc.format)) {
        return fail(ErrorCode::Unsupported,
                    "the texture '{}' is compressed in a format that the device '{}' lacks: ask "
                    "Renderer::supports for one that it has",
                    desc.name, device.name());
    }
    if (const Result<> fits = check_image(image_for(desc, desc.color_space), device.limits());
        !fits) {
        return fail(fits.error().code, "the texture '{}' {}: scale it down", desc.name,
                    fits.error().message);
    }
    return {};
}

DeviceImage upload_texture(const TextureDesc& texture, Reading reading, Staging& staging) {
    const std::optional<TextureDesc> cutout =
        reading.alpha == AlphaMode::Opaque
            ? std::nullopt
            : with_cutout_levels(texture, reading.space, reading.alpha == AlphaMode::Mask);
    const TextureDesc& given = cutout ? *cutout : texture;
    DeviceImage image(staging.device(), image_for(given, reading.space));
    const vk::CommandBuffer commands = staging.commands();
    image.transition(commands, use::discarded, use::copy_destination);
    std::span<const std::byte> rest = std::as_bytes(std::span(given.rgba));
    for (std::uint32_t level = 0; level < given.levels; ++level) {
        staging.copy(rest.first(given.level_bytes(level)), image, level, given.level_size(level));
        rest = rest.subspan(given.level_bytes(level));
    }
    if (given.levels < image.desc().levels) {
        make_mipmaps(commands, image);
    } else {
        image.transition(commands, use::copy_destination, use::sampled);
    }
    return image;
}

} // namespace stillframe::vulkan
