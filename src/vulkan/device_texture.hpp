#pragma once

#include "vulkan/device_image.hpp"
#include "vulkan/staging.hpp"

#include <stillframe/resource/texture.hpp>

namespace stillframe::vulkan {

/// The texture with all of its mipmaps, left in `use::sampled`.
[[nodiscard]] DeviceImage upload_texture(const TextureDesc& texture, Staging& staging);

} // namespace stillframe::vulkan
