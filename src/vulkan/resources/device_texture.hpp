#pragma once

#include "vulkan/device/device_image.hpp"
#include "vulkan/resources/staging.hpp"

#include <stillframe/resource/texture.hpp>

namespace stillframe::vulkan {

/// `space` is the one that its bytes are read in.
[[nodiscard]] ImageDesc image_for(const TextureDesc& texture, ColorSpace space);

/// The texture with all of its mipmaps, left in `use::sampled`.
[[nodiscard]] DeviceImage upload_texture(const TextureDesc& texture, ColorSpace space,
                                         Staging& staging);

} // namespace stillframe::vulkan
