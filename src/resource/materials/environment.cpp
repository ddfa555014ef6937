#include <stillframe/resource/environment.hpp>

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "resource/materials/prefilter.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace stillframe {
namespace {

constexpr float greatest_half = 60'000.0F;

Result<TextureRef> half_texture(const std::string& name, const RadianceImage& image, float scale) {
    TextureDesc desc{.name = name, .size = image.size, .format = TextureFormat::Rgba16F};
    desc.rgba.resize(desc.level_bytes(0));
    std::uint8_t* out = desc.rgba.data();
    for (const glm::vec3& texel : image.texels) {
        const glm::vec3 scaled = texel / scale;
        const std::array halves{meshopt_quantizeHalf(scaled.r), meshopt_quantizeHalf(scaled.g),
                                meshopt_quantizeHalf(scaled.b), meshopt_quantizeHalf(1.0F)};
        std::memcpy(std::exchange(out, out + sizeof halves), halves.data(), sizeof halves);
    }
    return Texture::create(std::move(desc));
}

} // namespace

Result<EnvironmentRef> Environment::create(const EnvironmentDesc& desc) {
    const auto [width, height] = desc.size;
    if (desc.radiance.empty() || desc.radiance.size() != std::uint64_t{width} * height) {
        return fail(ErrorCode::InvalidArgument, "environment {} is {}×{} but has {} pixels",
                    in_quotes(desc.name), width, height, desc.radiance.size());
    }
    float peak = 0.0F;
    for (const glm::vec3& pixel : desc.radiance) {
        if (!is_finite(pixel) || std::min({pixel.r, pixel.g, pixel.b}) < 0.0F) {
            const std::size_t index = &pixel - desc.radiance.data();
            return fail(is_finite(pixel) ? ErrorCode::InvalidArgument : ErrorCode::NotFinite,
                        "environment {}: pixel ({}, {}) is negative, NaN or infinite",
                        in_quotes(desc.name), index % width, index / width);
        }
        peak = std::max({peak, pixel.r, pixel.g, pixel.b});
    }

    auto made = std::make_shared<Environment>(Key{});
    // The brightest texel goes to the top of a half float's range, which leaves most for the rest.
    made->scale_ = std::max(peak / greatest_half, 1e-30F);
    RadianceImage image{desc.size, desc.radiance};
    auto background = half_texture(desc.name, image, made->scale_);
    STILLFRAME_TRY(background);
    auto reflections = half_texture(desc.name, prefiltered(std::move(image)), made->scale_);
    STILLFRAME_TRY(reflections);
    made->background_ = *std::move(background);
    made->reflections_ = *std::move(reflections);
    return made;
}

} // namespace stillframe
