#pragma once

#include <stillframe/resource/texture.hpp>

#include <optional>

namespace stillframe::vulkan {

/// A texture whose alpha says where there is a surface, with all of its levels. Their colours are
/// weighted by alpha, and empty texels take on those around them, so that filtering leaves no dark
/// fringe. For an alpha test, as much of each level passes as of the first, whatever the cutoff.
/// Nothing, if the texture is opaque, has levels of its own or is not `Rgba8`.
[[nodiscard]] std::optional<TextureDesc> with_cutout_levels(const TextureDesc& texture,
                                                            ColorSpace space, bool is_tested);

} // namespace stillframe::vulkan
