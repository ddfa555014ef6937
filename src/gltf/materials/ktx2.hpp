#pragma once

#include "gltf/io/text.hpp"

#include <stillframe/resource/texture.hpp>

namespace stillframe::gltf {

/// Whether libktx was found. Without it, the two calls that read a file fail.
#ifdef STILLFRAME_HAS_KTX
inline constexpr bool reads_ktx2 = true;
#else
inline constexpr bool reads_ktx2 = false;
#endif

/// Whether that format keeps all four channels, and Basis Universal can be transcoded to it.
[[nodiscard]] bool is_ktx2_target(TextureFormat format);

/// Reads the header alone. It fails on all but one flat image in Basis Universal.
[[nodiscard]] Result<Extent> measure_ktx2(Bytes file);
/// Fills in the levels of a texture of the measured size, in its format.
[[nodiscard]] Result<> decode_ktx2(Bytes file, TextureDesc& texture);

} // namespace stillframe::gltf
