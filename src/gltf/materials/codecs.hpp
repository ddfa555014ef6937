#pragma once

#include "gltf/io/text.hpp"

#include <stillframe/base/error.hpp>
#include <stillframe/base/math.hpp>

#include <cstdint>
#include <span>

namespace stillframe::gltf {

/// One image format. Gamma and colour profiles are ignored, as glTF requires.
struct Codec {
    /// Reads the header alone.
    Result<Extent> (*measure)(Bytes file);
    /// `rgba` has four bytes for each pixel of the measured size.
    Result<> (*decode)(Bytes file, Extent size, std::span<std::uint8_t> rgba);
};

/// By the first bytes, since files are often named or typed wrongly. Null if there is none.
[[nodiscard]] const Codec* codec_for(Bytes file);

} // namespace stillframe::gltf
