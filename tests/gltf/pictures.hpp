#pragma once

// Image files that are 16 pixels wide and 16 high.

#include <cstdint>
#include <string>
#include <vector>

namespace stillframe::test {

/// Four bytes a pixel, top row first.
using Pixels = std::vector<std::uint8_t>;

[[nodiscard]] Pixels red_over_blue();
/// Opaque, and the same each time. It hardly compresses, so most of its file is pixels.
[[nodiscard]] Pixels noise();

enum class JpegColors : std::uint8_t { YCbCr, Rgb, Grey, Cmyk, Ycck };

struct JpegForm {
    JpegColors colors = JpegColors::YCbCr;
    bool progressive = false;
    int luma_columns = 1; ///< For each column of the other channels.
    unsigned restart_interval = 0;
};

[[nodiscard]] std::string png_picture(const Pixels& rgba = red_over_blue(),
                                      bool interlaced = false);
[[nodiscard]] std::string jpeg_picture(const Pixels& rgba = red_over_blue(),
                                       const JpegForm& form = {});
[[nodiscard]] std::string webp_picture(const Pixels& rgba = red_over_blue(), bool lossy = false);

} // namespace stillframe::test
