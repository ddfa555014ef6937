#include "vulkan/resources/cutout_levels.hpp"

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace stillframe::vulkan {
namespace {

/// Between bytes and linear light, by table.
class ByteCodec {
public:
    explicit ByteCodec(ColorSpace space) {
        const bool is_srgb = space == ColorSpace::Srgb;
        for (std::size_t i = 0; i < linear_.size(); ++i) {
            const glm::vec3 value(static_cast<float>(i) / 255.0F);
            linear_[i] = (is_srgb ? glm::convertSRGBToLinear(value) : value).x;
        }
        std::uint8_t byte = 0;
        for (std::size_t i = 0; i < bytes_.size(); ++i) {
            while (byte < 255 &&
                   linear_[byte] + linear_[byte + 1] < 2.0F * static_cast<float>(i) / steps) {
                ++byte;
            }
            bytes_[i] = byte;
        }
    }

    [[nodiscard]] glm::vec4 premultiplied(glm::u8vec4 texel) const {
        return glm::vec4(linear_[texel.r], linear_[texel.g], linear_[texel.b], 1.0F) *
               (static_cast<float>(texel.a) / 255.0F);
    }
    [[nodiscard]] glm::u8vec4 encoded(const glm::vec4& premultiplied) const {
        const glm::uvec3 at(
            glm::min(glm::vec3(premultiplied) / std::max(premultiplied.a, 1e-20F), 1.0F) * steps +
            0.5F);
        return {bytes_[at.r], bytes_[at.g], bytes_[at.b], premultiplied.a * 255.0F + 0.5F};
    }

private:
    static constexpr float steps = 4095.0F;

    std::array<float, 256> linear_{};
    std::array<std::uint8_t, 4096> bytes_{};
};

struct CutoutLevel {
    Extent size;
    std::span<glm::u8vec4> texels;
    std::vector<glm::vec4> means; ///< Premultiplied and exact. The first level has none.
};

/// Gives `visit` the index of each texel of `larger` that one of `smaller` stands for.
template <class Visit>
void for_each_under(Extent larger, Extent smaller, glm::uvec2 texel, const Visit& visit) {
    const auto end = [](std::uint32_t at, std::uint32_t small, std::uint32_t large) {
        return at + 1 == small ? large : 2 * at + 2;
    };
    for (std::size_t y = 2 * std::size_t{texel.y}; y < end(texel.y, smaller.height, larger.height);
         ++y) {
        for (std::size_t x = 2 * std::size_t{texel.x};
             x < end(texel.x, smaller.width, larger.width); ++x) {
            visit(y * larger.width + x);
        }
    }
}

/// Filtering thins a sparse pattern and fills a dense one, so each starts nearer to a half.
float before_filtering(float coverage) {
    const float rarer = std::sqrt(0.5F * std::max(std::min(coverage, 1.0F - coverage), 0.0F));
    return coverage < 0.5F ? rarer : 1.0F - rarer;
}

// A mean of alphas fails the test everywhere in thin foliage, and passes everywhere in thick. So a
// tested texel takes one of the alphas under it, and passes on to its neighbours how far that is
// from the mean, as Floyd and Steinberg's dithering does.
void shrink(const CutoutLevel& larger, CutoutLevel& smaller, const ByteCodec& codec,
            bool is_tested) {
    const std::uint32_t width = smaller.size.width;
    smaller.means.resize(smaller.texels.size());
    std::vector<float> owed(width + 2);
    for (std::uint32_t y = 0; y < smaller.size.height; ++y) {
        std::vector<float> owed_here = std::exchange(owed, std::vector<float>(width + 2));
        for (std::uint32_t x = 0; x < width; ++x) {
            const std::size_t at = std::size_t{y} * width + x;
            glm::vec4 sum(0.0F);
            float count = 0.0F;
            for_each_under(larger.size, smaller.size, {x, y}, [&](std::size_t under) {
                sum += larger.means.empty() ? codec.premultiplied(larger.texels[under])
                                            : larger.means[under];
                ++count;
            });
            smaller.texels[at] = codec.encoded(smaller.means[at] = sum / count);
            if (!is_tested) {
                continue;
            }
            const float wanted = 255.0F * before_filtering(smaller.means[at].a) + owed_here[x + 1];
            float miss = std::numeric_limits<float>::max();
            for_each_under(larger.size, smaller.size, {x, y}, [&](std::size_t under) {
                if (const float off = wanted - static_cast<float>(larger.texels[under].a);
                    std::abs(off) < std::abs(miss)) {
                    miss = off;
                    smaller.texels[at].a = larger.texels[under].a;
                }
            });
            miss = std::clamp(miss, -255.0F, 255.0F) / 16.0F;
            owed_here[x + 2] += 7.0F * miss;
            owed[x] += 3.0F * miss;
            owed[x + 1] += 5.0F * miss;
            owed[x + 2] += miss;
        }
    }
}

void color_empty_texels(CutoutLevel& larger, const CutoutLevel& smaller) {
    for (std::uint32_t y = 0; y < smaller.size.height; ++y) {
        for (std::uint32_t x = 0; x < smaller.size.width; ++x) {
            const glm::u8vec3 around = smaller.texels[std::size_t{y} * smaller.size.width + x];
            for_each_under(larger.size, smaller.size, {x, y}, [&](std::size_t under) {
                if (larger.means.empty() ? larger.texels[under].a == 0
                                         : larger.means[under].a == 0.0F) {
                    larger.texels[under] = {around, 0};
                }
            });
        }
    }
}

std::span<glm::u8vec4> texels_of(std::span<std::uint8_t> bytes) {
    return {reinterpret_cast<glm::u8vec4*>(bytes.data()), bytes.size() / 4};
}

} // namespace

std::optional<TextureDesc> with_cutout_levels(const TextureDesc& texture, ColorSpace space,
                                              bool is_tested) {
    if (texture.format != TextureFormat::Rgba8 || texture.levels > 1) {
        return std::nullopt;
    }
    std::uint8_t least_alpha = 255;
    for (std::size_t at = 3; at < texture.rgba.size(); at += 4) {
        least_alpha = std::min(least_alpha, texture.rgba[at]);
    }
    if (least_alpha == 255) {
        return std::nullopt;
    }

    TextureDesc whole{.size = texture.size};
    whole.levels =
        static_cast<std::uint32_t>(std::bit_width(std::max(whole.size.width, whole.size.height)));
    std::size_t bytes = 0;
    for (std::uint32_t level = 0; level < whole.levels; ++level) {
        bytes += whole.level_bytes(level);
    }
    whole.rgba.resize(bytes);
    std::ranges::copy(texture.rgba, whole.rgba.begin());

    const ByteCodec codec(space);
    std::vector<CutoutLevel> levels;
    std::span<glm::u8vec4> rest = texels_of(whole.rgba);
    for (std::uint32_t level = 0; level < whole.levels; ++level) {
        levels.push_back({whole.level_size(level), rest.first(whole.level_bytes(level) / 4)});
        rest = rest.subspan(levels.back().texels.size());
        if (level > 0) {
            shrink(levels[level - 1], levels[level], codec, is_tested);
        }
    }
    for (std::size_t level = levels.size() - 1; level > 0; --level) {
        color_empty_texels(levels[level - 1], levels[level]);
    }
    return whole;
}

} // namespace stillframe::vulkan
