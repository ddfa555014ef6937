#include <stillframe/resource/texture.hpp>

#include "base/fail.hpp"

namespace stillframe {

Texture::Texture(Key /*key*/, TextureDesc desc, std::optional<std::uint64_t> host_handle)
    : desc_(std::move(desc)), host_handle_(host_handle) {}

Result<TextureRef> Texture::create(TextureDesc desc) {
    const auto [width, height] = desc.size;
    const std::uint64_t pixels = std::uint64_t{width} * height;
    if (pixels == 0) {
        return fail(ErrorCode::InvalidArgument, "texture {} is {}×{}: it needs at least one pixel",
                    in_quotes(desc.name), width, height);
    }
    if (desc.rgba.size() % 4 != 0 || desc.rgba.size() / 4 != pixels) {
        return fail(ErrorCode::InvalidArgument,
                    "texture {} is {}×{} but has {} bytes: give four for each pixel",
                    in_quotes(desc.name), width, height, desc.rgba.size());
    }
    return std::make_shared<const Texture>(Key{}, std::move(desc), std::nullopt);
}

TextureRef Texture::from_host(std::uint64_t handle, std::string name) {
    return std::make_shared<const Texture>(Key{}, TextureDesc{.name = std::move(name)}, handle);
}

} // namespace stillframe
