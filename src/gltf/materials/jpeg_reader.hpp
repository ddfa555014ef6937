#pragma once

#include "gltf/io/text.hpp"

#include <stillframe/base/error.hpp>
#include <stillframe/base/math.hpp>

#include <cstdint>
#include <span>

namespace stillframe::gltf {

// The message of an error is libjpeg's own reason.

[[nodiscard]] Result<Extent> read_jpeg_size(Bytes file);
/// `rgba` has four bytes for each pixel of that size.
[[nodiscard]] Result<> read_jpeg_pixels(Bytes file, std::span<std::uint8_t> rgba);

} // namespace stillframe::gltf
