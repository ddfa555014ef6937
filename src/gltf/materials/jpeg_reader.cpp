#include "gltf/materials/jpeg_reader.hpp"

#include "base/fail.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>

// libjpeg's headers expect <cstdio> before them, and this order.
#include <jpeglib.h>

#include <jerror.h>

namespace stillframe::gltf {
namespace {

/// A scan of a few bytes costs a pass over the whole picture. Encoders write about ten.
constexpr int most_jpeg_scans = 100;

/// libjpeg carries on past damage and makes up the pixels, so every warning is an error but these.
bool costs_no_pixels(int warning) {
    return warning == JWRN_EXTRANEOUS_DATA || warning == JWRN_JFIF_MAJOR ||
           warning == JWRN_NOT_SEQUENTIAL;
}

class JpegReader {
public:
    JpegReader() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
        progress_.progress_monitor = on_progress;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    /// Reads the header, and then calls `next`. A failure jumps out of `next`, so that must hold
    /// nothing that has a destructor.
    template <class Next>
    Result<> read(Bytes file, const Next& next) {
        if (setjmp(way_out_) != 0) {
            return failure();
        }
        jpeg_create_decompress(&jpeg_);
        jpeg_.progress = &progress_;
        jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(file.data()),
                     static_cast<unsigned long>(file.size()));
        jpeg_read_header(&jpeg_, TRUE);
        next(jpeg_);
        return {};
    }

private:
    [[noreturn]] static void on_error(j_common_ptr jpeg) {
        std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->way_out_, 1);
    }

    static void on_message(j_common_ptr jpeg, int level) {
        if (level < 0 && !costs_no_pixels(jpeg->err->msg_code)) {
            on_error(jpeg);
        }
    }

    static void on_progress(j_common_ptr jpeg) {
        if (static_cast<JpegReader*>(jpeg->client_data)->has_too_many_scans()) {
            on_error(jpeg);
        }
    }

    [[nodiscard]] bool has_too_many_scans() const {
        return jpeg_.input_scan_number > most_jpeg_scans;
    }

    Failure failure() {
        if (errors_.msg_code == JERR_OUT_OF_MEMORY) {
            throw std::bad_alloc();
        }
        if (has_too_many_scans()) {
            return fail(ErrorCode::MalformedFile, "it has more than {} scans", most_jpeg_scans);
        }
        std::array<char, JMSG_LENGTH_MAX> why{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), why.data());
        return fail(ErrorCode::MalformedFile, "{}", why.data());
    }

    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf way_out_{};
};

/// Inks are stored inverted, so each one times the black is a colour.
void turn_inks_to_rgba(std::span<std::uint8_t> pixels) {
    for (std::size_t at = 0; at < pixels.size(); at += 4) {
        for (std::uint8_t& channel : pixels.subspan(at, 3)) {
            channel = static_cast<std::uint8_t>(channel * pixels[at + 3] / 255);
        }
        pixels[at + 3] = 255;
    }
}

} // namespace

Result<Extent> read_jpeg_size(Bytes file) {
    Extent size;
    STILLFRAME_TRY(JpegReader().read(file, [&](const jpeg_decompress_struct& jpeg) {
        size = {jpeg.image_width, jpeg.image_height};
    }));
    return size;
}

Result<> read_jpeg_pixels(Bytes file, std::span<std::uint8_t> rgba) {
    return JpegReader().read(file, [&](jpeg_decompress_struct& jpeg) {
        const bool inks = jpeg.out_color_space == JCS_CMYK;
        jpeg.out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
        jpeg_start_decompress(&jpeg);
        while (jpeg.output_scanline < jpeg.output_height) {
            JSAMPROW row = &rgba[std::size_t{4} * jpeg.output_width * jpeg.output_scanline];
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
        // Only the lack of an end marker gives away a file whose tail was never filled in.
        jpeg_finish_decompress(&jpeg);
        if (inks) {
            turn_inks_to_rgba(rgba);
        }
    });
}

} // namespace stillframe::gltf
