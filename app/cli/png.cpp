#include "cli/png.hpp"

#include "common/fail.hpp"

#include <spng.h>

#include <cstdlib>

namespace stillframe::app {

Result<std::string> encode_png(const vulkan::Readback& picture) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(
        spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{.width = picture.size.width,
                     .height = picture.size.height,
                     .bit_depth = 8,
                     .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    // Trying every filter, or searching harder, would take longer than drawing a simple picture.
    int error = encoder ? spng_set_ihdr(encoder.get(), &header) : SPNG_EMEM;
    for (const auto& [option, value] : {std::pair<spng_option, int>{SPNG_ENCODE_TO_BUFFER, 1},
                                        {SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP},
                                        {SPNG_IMG_COMPRESSION_LEVEL, 2}}) {
        error = error != 0 ? error : spng_set_option(encoder.get(), option, value);
    }
    if (error == 0) {
        error = spng_encode_image(encoder.get(), picture.rgba.data(), picture.rgba.size(),
                                  SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    }
    std::size_t size = 0;
    const auto release = [](void* bytes) { std::free(bytes); };
    const std::unique_ptr<void, decltype(release)> png(
        error == 0 ? spng_get_png_buffer(encoder.get(), &size, &error) : nullptr);
    if (!png) {
        return fail(ErrorCode::OutOfMemory, "cannot encode the picture: {}", spng_strerror(error));
    }
    return std::string(static_cast<const char*>(png.get()), size);
}

} // namespace stillframe::app
