#pragma once

#include "vulkan/device/device_image.hpp"
#include "vulkan/resources/staging.hpp"

#include <stillframe/resource/texture.hpp>

namespace stillframe::vulkan {

/// `space` is the one that its bytes are read in.
[[nodiscard]] ImageDesc image_for(const TextureDesc& texture, ColorSpace space);

/// Whether the device can draw with that texture.
[[nodiscard]] Result<> check_texture(const TextureRef& texture, const Device& device);

/// The texture with all of its mipmaps, left in `use::sampled`.
[[nodiscard]] DeviceImage upload_texture(const TextureDesc& texture, ColorSpace space,
                                         Staging& staging);

/// Makes the smaller levels of an image in `use::copy_destination`, and leaves it in
/// `use::sampled`.
void make_mipmaps(vk::CommandBuffer commands, const DeviceImage& image);

} // namespace stillframe::vulkan
