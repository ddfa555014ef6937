#pragma once

#include "gltf/io/text.hpp"

#include <stillframe/resource/texture.hpp>

#include <cstdint>

namespace stillframe::gltf {

/// One image format. Gamma and colour profiles are ignored, as glTF requires.
struct Codec {
    /// Reads the header alone.
    Result<Extent> (*measure)(Bytes file);
    /// Fills in a texture of the measured size. Its format is a wish, which this may overrule.
    Result<> (*decode)(Bytes file, TextureDesc& texture);
    /// What decoding takes, with any smaller levels and a second copy.
    std::uint32_t bytes_per_pixel = 4;
};

/// By the first bytes, since files are often named or typed wrongly. Null if there is none.
[[nodiscard]] const Codec* codec_for(Bytes file);

} // namespace stillframe::gltf
