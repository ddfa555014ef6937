#pragma once

#include "vulkan/device/device_image.hpp"
#include "vulkan/resources/staging.hpp"

#include <stillframe/resource/material.hpp>

namespace stillframe::vulkan {

/// How a texture's bytes are read. The device has a copy for each way, since their mipmaps differ.
struct Reading {
    ColorSpace space = ColorSpace::Linear;
    /// `Mask` or `Blend` if its alpha says where there is a surface, and otherwise `Opaque`.
    AlphaMode alpha = AlphaMode::Opaque;
};

[[nodiscard]] bool can_sample(const Device& device, TextureFormat format);
/// `space` is the one that its bytes are read in.
[[nodiscard]] ImageDesc image_for(const TextureDesc& texture, ColorSpace space);

/// Whether the device can draw with that texture.
[[nodiscard]] Result<> check_texture(const TextureRef& texture, const Device& device);

/// The texture with all of its mipmaps, left in `use::sampled`.
[[nodiscard]] DeviceImage upload_texture(const TextureDesc& texture, Reading reading,
                                         Staging& staging);

/// Makes the smaller levels of an image in `use::copy_destination`, and leaves it in
/// `use::sampled`.
/// If only a part of the first level has `changed`, it may leave the rest as it is.
void make_mipmaps(vk::CommandBuffer commands, const DeviceImage& image,
                  const std::optional<vk::Rect2D>& changed = std::nullopt);

} // namespace stillframe::vulkan
