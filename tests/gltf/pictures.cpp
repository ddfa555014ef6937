#include "gltf/pictures.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <random>

// libjpeg's header expects <cstdio> before it.
#include <jpeglib.h>
#include <spng.h>
#include <webp/encode.h>

namespace stillframe::test {
namespace {

constexpr int picture_side = 16;
constexpr int picture_area = picture_side * picture_side;

/// All three encoders leave their output to be freed.
std::string take_encoded(void* bytes, std::size_t size) {
    std::string copy(static_cast<const char*>(bytes), size);
    std::free(bytes);
    return copy;
}

} // namespace

Pixels red_over_blue() {
    Pixels rgba;
    for (int pixel = 0; pixel < picture_area; ++pixel) {
        const std::uint8_t red = pixel < picture_area / 2 ? 255 : 0;
        rgba.insert(rgba.end(), {red, 0, static_cast<std::uint8_t>(255 - red), 255});
    }
    return rgba;
}

Pixels noise() {
    std::mt19937 random(1);
    Pixels rgba(std::size_t{4} * picture_area);
    for (std::size_t at = 0; at < rgba.size(); ++at) {
        rgba[at] = static_cast<std::uint8_t>(at % 4 == 3 ? 255 : random() % 8 * 32);
    }
    return rgba;
}

std::string png_picture(const Pixels& rgba, bool interlaced) {
    spng_ctx* png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_ihdr header{picture_side, picture_side, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    header.interlace_method = interlaced ? SPNG_INTERLACE_ADAM7 : SPNG_INTERLACE_NONE;
    spng_set_ihdr(png, &header);
    spng_encode_image(png, rgba.data(), rgba.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    std::size_t size = 0;
    int error = 0;
    void* bytes = spng_get_png_buffer(png, &size, &error);
    spng_ctx_free(png);
    return take_encoded(bytes, size);
}

std::string jpeg_picture(const Pixels& rgba, const JpegForm& form) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size);

    constexpr std::array spaces{JCS_YCbCr, JCS_RGB, JCS_GRAYSCALE, JCS_CMYK, JCS_YCCK};
    jpeg.image_width = picture_side;
    jpeg.image_height = picture_side;
    jpeg.input_components = 4;
    // Inks are stored inverted, so an opaque colour is its own CMYK.
    jpeg.in_color_space = form.colors >= JpegColors::Cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, spaces.at(static_cast<std::size_t>(form.colors)));
    jpeg_set_quality(&jpeg, 100, TRUE);
    for (int channel = 0; channel < jpeg.num_components; ++channel) {
        jpeg.comp_info[channel].h_samp_factor = channel == 0 ? form.luma_columns : 1;
        jpeg.comp_info[channel].v_samp_factor = 1;
    }
    jpeg.restart_interval = form.restart_interval;
    if (form.progressive) {
        jpeg_simple_progression(&jpeg);
    }

    Pixels rows = rgba;
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < jpeg.image_height) {
        JSAMPROW row = &rows[std::size_t{4} * picture_side * jpeg.next_scanline];
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return take_encoded(bytes, size);
}

std::string webp_picture(const Pixels& rgba, bool lossy) {
    constexpr int stride = 4 * picture_side;
    std::uint8_t* bytes = nullptr;
    const std::size_t size =
        lossy ? WebPEncodeRGBA(rgba.data(), picture_side, picture_side, stride, 90, &bytes)
              : WebPEncodeLosslessRGBA(rgba.data(), picture_side, picture_side, stride, &bytes);
    return take_encoded(bytes, size);
}

} // namespace stillframe::test
