#include "gltf/codecs.hpp"

#include "base/fail.hpp"

#include <spng.h>
#include <turbojpeg.h>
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

template <class T, class Free>
std::unique_ptr<T, Free> own(T* made, Free free) {
    if (made == nullptr) {
        throw std::bad_alloc();
    }
    return {made, free};
}

auto open_png(Bytes file) {
    constexpr std::size_t most_metadata = std::size_t{128} << 20;
    auto png = own(spng_ctx_new(0), spng_ctx_free);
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
    if (const int error = spng_decode_image(open_png(file).get(), rgba.data(), rgba.size(),
                                            SPNG_FMT_RGBA8, SPNG_DECODE_TRNS)) {
        return damaged("PNG", spng_strerror(error));
    }
    return {};
}

class JpegReader {
public:
    explicit JpegReader(Bytes file) : file_(file) {}

    Result<Extent> read_header() {
        int width = 0;
        int height = 0;
        int subsampling = 0;
        const int status = tjDecompressHeader3(jpeg_.get(), first_byte(file_), file_.size(), &width,
                                               &height, &subsampling, &color_space_);
        // It also fails on an unusual subsampling, which decodes well enough.
        if (width == 0) {
            STILLFRAME_TRY(verdict(status));
        }
        constexpr std::uint64_t pixels_per_byte = 8 * 256; // A bit for each block of 16 by 16.
        return size_that_fits(
            "JPEG", {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)},
            file_.size() * pixels_per_byte);
    }

    Result<> read_pixels(std::span<std::uint8_t> rgba) {
        STILLFRAME_TRY(read_header());
        const bool inks = color_space_ == TJCS_CMYK || color_space_ == TJCS_YCCK;
        STILLFRAME_TRY(
            verdict(tjDecompress2(jpeg_.get(), first_byte(file_), file_.size(), rgba.data(), 0, 0,
                                  0, inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS)));
        // Inks are stored inverted, so each one times the black is a colour.
        for (std::size_t at = 0; inks && at < rgba.size(); at += 4) {
            for (std::uint8_t& channel : rgba.subspan(at, 3)) {
                channel = static_cast<std::uint8_t>(channel * rgba[at + 3] / 255);
            }
            rgba[at + 3] = 255;
        }
        return {};
    }

private:
    /// Stray bytes between segments are common, and cost no pixels. Any other warning does.
    Result<> verdict(int status) {
        if (status == 0) {
            return {};
        }
        const std::string_view why = tjGetErrorStr2(jpeg_.get());
        const bool harmless =
            tjGetErrorCode(jpeg_.get()) == TJERR_WARNING &&
            (why.find("extraneous bytes") != std::string_view::npos ||
             why.starts_with("Warning: unknown JFIF") || why.starts_with("Invalid SOS parameters"));
        return harmless ? Result<>() : damaged("JPEG", why);
    }

    Bytes file_;
    std::unique_ptr<void, int (*)(void*)> jpeg_ = own(tjInitDecompress(), tjDestroy);
    int color_space_ = 0;
};

Result<Extent> measure_jpeg(Bytes file) {
    return JpegReader(file).read_header();
}

Result<> decode_jpeg(Bytes file, Extent /*size*/, std::span<std::uint8_t> rgba) {
    return JpegReader(file).read_pixels(rgba);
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

constexpr Codec png_codec{measure_png, decode_png};
constexpr Codec jpeg_codec{measure_jpeg, decode_jpeg};
constexpr Codec webp_codec{measure_webp, decode_webp};

} // namespace

const Codec* codec_for(Bytes file) {
    const std::string_view start = as_text(file);
    if (start.starts_with("\x89PNG")) {
        return &png_codec;
    }
    if (start.starts_with("\xff\xd8")) {
        return &jpeg_codec;
    }
    return start.starts_with("RIFF") ? &webp_codec : nullptr;
}

} // namespace stillframe::gltf
