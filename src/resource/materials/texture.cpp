#include <stillframe/resource/texture.hpp>

#include "base/fail.hpp"

#include <algorithm>
#include <bit>

namespace stillframe {

Extent TextureDesc::level_size(std::uint32_t level) const {
    const auto halved = [&](std::uint32_t side) {
        return std::max(side >> std::min(level, 31U), 1U);
    };
    return {halved(size.width), halved(size.height)};
}

std::uint64_t TextureDesc::level_bytes(std::uint32_t level) const {
    const auto [width, height] = level_size(level);
    if (format <= TextureFormat::Rgba16F) {
        return std::uint64_t{width} * height * (format == TextureFormat::Rgba8 ? 4 : 8);
    }
    const bool is_half_block = format == TextureFormat::Bc1 || format == TextureFormat::Bc4;
    return (width + std::uint64_t{3}) / 4 * ((height + std::uint64_t{3}) / 4) *
           (is_half_block ? 8 : 16);
}

Texture::Texture(Key /*key*/, TextureDesc desc, std::optional<std::uint64_t> host_handle)
    : desc_(std::move(desc)), host_handle_(host_handle) {}

Result<TextureRef> Texture::create(TextureDesc desc) {
    const auto [width, height] = desc.size;
    const std::uint64_t pixels = std::uint64_t{width} * height;
    if (pixels == 0) {
        return fail(ErrorCode::InvalidArgument, "texture {} is {}×{}: it needs at least one pixel",
                    in_quotes(desc.name), width, height);
    }
    const auto most_levels = static_cast<std::uint32_t>(std::bit_width(std::max(width, height)));
    if (desc.levels == 0 || desc.levels > most_levels) {
        return fail(ErrorCode::InvalidArgument,
                    "texture {} is {}×{}, so it has from 1 to {} levels, and not {}",
                    in_quotes(desc.name), width, height, most_levels, desc.levels);
    }
    std::uint64_t bytes = 0;
    for (std::uint32_t level = 0; level < desc.levels; ++level) {
        bytes += desc.level_bytes(level);
    }
    // No format has more than two texels in a byte, so the second test catches a sum that wrapped.
    if (bytes != desc.rgba.size() || pixels / 2 > desc.rgba.size()) {
        const bool is_plain = desc.format == TextureFormat::Rgba8 && desc.levels == 1;
        return fail(ErrorCode::InvalidArgument, "texture {} is {}×{} but has {} bytes: give {}",
                    in_quotes(desc.name), width, height, desc.rgba.size(),
                    is_plain ? "four for each pixel"
                             : fmt::format("{} for its format and levels", bytes));
    }
    return std::make_shared<const Texture>(Key{}, std::move(desc), std::nullopt);
}

TextureRef Texture::from_host(std::uint64_t handle, std::string name) {
    return std::make_shared<const Texture>(Key{}, TextureDesc{.name = std::move(name)}, handle);
}

} // namespace stillframe
