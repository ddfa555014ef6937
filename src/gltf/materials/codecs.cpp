#include "gltf/materials/codecs.hpp"

#include "base/fail.hpp"
#include "gltf/materials/jpeg_reader.hpp"
#include "gltf/materials/ktx2.hpp"

#include <spng.h>
#include <webp/decode.h>

#include <memory>
#include <new>

namespace stillframe::gltf {
namespace {

const std::uint8_t* first_byte(Bytes file) {
    return reinterpret_cast<const std::uint8_t*>(file.data());
}

Failure damaged(std::string_view format, std::string_view why) {
    return fail(ErrorCode::MalformedFile, "the {} data is truncated or damaged: {}", format, why);
}

/// Catches a short file with a large header before its pixels are allocated.
Result<Extent> size_that_fits(std::string_view format, Extent size, std::uint64_t most_pixels) {
    if (size.width == 0 || size.height == 0 ||
        std::uint64_t{size.width} * size.height > most_pixels) {
        return damaged(format, fmt::format("it cannot hold {}x{} pixels", size.width, size.height));
    }
    return size;
}

auto open_png(Bytes file) {
    constexpr std::size_t most_metadata = std::size_t{128} << 20;
    std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(0), spng_ctx_free);
    if (!png) {
        throw std::bad_alloc();
    }
    spng_set_chunk_limits(png.get(), 0x7fffffff, most_metadata);
    spng_set_png_buffer(png.get(), file.data(), file.size());
    return png;
}

Result<Extent> measure_png(Bytes file) {
    spng_ihdr header{};
    if (const int error = spng_get_ihdr(open_png(file).get(), &header)) {
        return damaged("PNG", spng_strerror(error));
    }
    constexpr std::uint64_t best_deflate_ratio = 1032;
    return size_that_fits("PNG", {header.width, header.height},
                          file.size() * best_deflate_ratio * 8 / header.bit_depth);
}

Result<> decode_png(Bytes file, Extent /*size*/, std::span<std::uint8_t> rgba) {
    const auto png = open_png(file);
    if (const int error = spng_decode_image(png.get(), rgba.data(), rgba.size(), SPNG_FMT_RGBA8,
                                            SPNG_DECODE_TRNS)) {
        return damaged("PNG", spng_strerror(error));
    }
    // The checksum of the last pixels is only read on the way to the chunks that follow them. Any
    // other fault in those costs no pixels.
    if (const int error = spng_decode_chunks(png.get()); error == SPNG_ECHUNK_CRC) {
        return damaged("PNG", spng_strerror(error));
    }
    return {};
}

Result<Extent> measure_jpeg(Bytes file) {
    const Result<Extent> size = read_jpeg_size(file);
    if (!size) {
        return damaged("JPEG", size.error().message);
    }
    constexpr std::uint64_t pixels_per_byte = 8 * 256; // A bit for each block of 16 by 16.
    return size_that_fits("JPEG", *size, file.size() * pixels_per_byte);
}

Result<> decode_jpeg(Bytes file, Extent /*size*/, std::span<std::uint8_t> rgba) {
    if (const Result<> read = read_jpeg_pixels(file, rgba); !read) {
        return damaged("JPEG", read.error().message);
    }
    return {};
}

Result<Extent> measure_webp(Bytes file) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(first_byte(file), file.size(), &width, &height) == 0) {
        return damaged("WebP", "it has no header");
    }
    return Extent{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

Result<> decode_webp(Bytes file, Extent size, std::span<std::uint8_t> rgba) {
    if (WebPDecodeRGBAInto(first_byte(file), file.size(), rgba.data(), rgba.size(),
                           static_cast<int>(4 * size.width)) == nullptr) {
        return damaged("WebP", "it is not one whole, still picture");
    }
    return {};
}

template <Result<> (*Decode)(Bytes, Extent, std::span<std::uint8_t>)>
Result<> decode_rgba8(Bytes file, TextureDesc& texture) {
    texture.format = TextureFormat::Rgba8;
    texture.rgba.resize(texture.level_bytes(0));
    return Decode(file, texture.size, texture.rgba);
}

constexpr Codec ktx2_codec{measure_ktx2, decode_ktx2, 12};
constexpr Codec png_codec{measure_png, decode_rgba8<decode_png>};
constexpr Codec jpeg_codec{measure_jpeg, decode_rgba8<decode_jpeg>};
constexpr Codec webp_codec{measure_webp, decode_rgba8<decode_webp>};

} // namespace

const Codec* codec_for(Bytes file) {
    const std::string_view start = as_text(file);
    if (start.starts_with("\x89PNG")) {
        return &png_codec;
    }
    if (start.starts_with("\xff\xd8")) {
        return &jpeg_codec;
    }
    if (start.starts_with("\xabKTX 20")) {
        return &ktx2_codec;
    }
    return start.starts_with("RIFF") ? &webp_codec : nullptr;
}

} // namespace stillframe::gltf
