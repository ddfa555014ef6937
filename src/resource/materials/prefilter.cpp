#include "resource/materials/prefilter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace stillframe {
namespace {

constexpr float pi_radians = std::numbers::pi_v<float>;
constexpr std::uint32_t sharpest_side = 512;
constexpr std::uint32_t least_side = 32;
constexpr std::uint32_t map_count = 7;

/// From a point of the square [-1, 1]². It lies on the octahedron, and is not of unit length.
glm::vec3 unfolded(glm::vec2 at) {
    const float up = 1.0F - std::abs(at.x) - std::abs(at.y);
    const float fold = std::max(-up, 0.0F);
    return {at.x - std::copysign(fold, at.x), up, at.y - std::copysign(fold, at.y)};
}

glm::vec2 folded(const glm::vec3& direction) {
    const glm::vec3 on =
        direction / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
    const float fold = std::max(-on.y, 0.0F);
    return {on.x + std::copysign(fold, on.x), on.z + std::copysign(fold, on.z)};
}

/// `at` goes from 0 to 1 across the image, whose edges are clamped.
glm::vec3 bilinear(const RadianceImage& image, glm::vec2 at) {
    const glm::uvec2 last{image.size.width - 1, image.size.height - 1};
    at = glm::clamp(at * glm::vec2(last + 1U) - 0.5F, glm::vec2(0.0F), glm::vec2(last));
    const glm::uvec2 low(at);
    const glm::uvec2 high = glm::min(low + 1U, last);
    const glm::vec2 share = at - glm::vec2(low);
    const auto row = [&](std::size_t y) {
        const glm::vec3* texels = &image.texels[y * image.size.width];
        return glm::mix(texels[low.x], texels[high.x], share.x);
    };
    return glm::mix(row(low.y), row(high.y), share.y);
}

template <class Shade>
RadianceImage painted(Extent size, const Shade& shade) {
    RadianceImage image{size};
    image.texels.reserve(std::size_t{size.width} * size.height);
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            image.texels.push_back(shade(glm::vec2(x, y)));
        }
    }
    return image;
}

RadianceImage halved(const RadianceImage& image) {
    const Extent size{(image.size.width + 1) / 2, (image.size.height + 1) / 2};
    return painted(size, [&](glm::vec2 texel) {
        return bilinear(image, (texel + 0.5F) / glm::vec2(size.width, size.height));
    });
}

/// Octahedral maps that halve down to 8 texels. Unlike the results', their texels fill the square.
std::vector<RadianceImage> pyramid_of(RadianceImage equirectangular) {
    while (equirectangular.size.width > 3 * sharpest_side) {
        equirectangular = halved(equirectangular);
    }
    std::vector<RadianceImage> levels;
    levels.push_back(painted({sharpest_side, sharpest_side}, [&](glm::vec2 texel) {
        const glm::vec3 to =
            glm::normalize(unfolded((texel + 0.5F) * (2.0F / sharpest_side) - 1.0F));
        return bilinear(equirectangular, {std::atan2(to.z, to.x) / (2 * pi_radians) + 0.5F,
                                          std::acos(to.y) / pi_radians});
    }));
    while (levels.back().size.width > 8) {
        levels.push_back(halved(levels.back()));
    }
    return levels;
}

/// GGX's distribution, but for a constant factor.
float microfacets(float cosine_squared, float alpha_squared) {
    const float root = cosine_squared * (alpha_squared - 1.0F) + 1.0F;
    return 1.0F / (root * root);
}

/// A narrow lobe, as directions that are drawn from it. Each reads the level of the pyramid whose
/// texels are as large as the gaps between them, so that a small sun is neither missed nor spotty.
class SampledLobe {
public:
    SampledLobe(std::span<const RadianceImage> pyramid, float alpha, std::uint32_t count) {
        const float alpha_squared = alpha * alpha;
        for (std::uint32_t i = 0; i < count; ++i) {
            const float share = (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
            const float half_cosine_squared =
                (1.0F - share) / (1.0F + (alpha_squared - 1.0F) * share);
            const float cosine = 2.0F * half_cosine_squared - 1.0F;
            const float sine = std::sqrt(1.0F - cosine * cosine);
            const float turn =
                2.0F * pi_radians * std::numbers::phi_v<float> * static_cast<float>(i);
            // Each stands for one part in this many of the sphere.
            const float parts = static_cast<float>(count) * alpha_squared *
                                microfacets(half_cosine_squared, alpha_squared);
            const float level = std::round(std::log2(sharpest_side / std::sqrt(parts)) + 0.5F);
            if (cosine > 0.0F) {
                samples_.push_back({{sine * std::cos(turn), sine * std::sin(turn), cosine},
                                    &pyramid[static_cast<std::size_t>(std::clamp(
                                        level, 0.0F, static_cast<float>(pyramid.size() - 1)))]});
            }
        }
    }

    glm::vec3 operator()(const glm::vec3& axis) const {
        const glm::vec3 across = glm::normalize(
            glm::cross(axis, std::abs(axis.y) < 0.999F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0)));
        const glm::mat3 frame(across, glm::cross(axis, across), axis);
        glm::vec4 sum(0.0F);
        for (const auto& [direction, level] : samples_) {
            sum += direction.z *
                   glm::vec4(bilinear(*level, folded(frame * direction) * 0.5F + 0.5F), 1.0F);
        }
        return glm::vec3(sum) / sum.w;
    }

private:
    std::vector<std::pair<glm::vec3, const RadianceImage*>> samples_;
};

/// A wide lobe, as a sum over every texel of a small map. It has no noise at all.
class SummedLobe {
public:
    SummedLobe(const RadianceImage& map, float alpha) : alpha_squared_(alpha * alpha) {
        const std::uint32_t side = map.size.width;
        for (std::uint32_t i = 0; i < map.texels.size(); ++i) {
            const glm::vec2 at =
                (glm::vec2(i % side, i / side) + 0.5F) * (2.0F / static_cast<float>(side));
            const glm::vec3 on = unfolded(at - 1.0F);
            const float distance = glm::length(on);
            // A texel's solid angle falls with the cube of its distance on the octahedron.
            texels_.emplace_back(on / distance,
                                 glm::vec4(map.texels[i], 1.0F) / (distance * distance * distance));
        }
    }

    glm::vec3 operator()(const glm::vec3& axis) const {
        glm::vec4 sum(0.0F);
        for (const auto& [direction, weighted] : texels_) {
            const float cosine = std::max(glm::dot(axis, direction), 0.0F);
            sum += weighted * (cosine * microfacets(0.5F + 0.5F * cosine, alpha_squared_));
        }
        return glm::vec3(sum) / sum.w;
    }

private:
    float alpha_squared_;
    std::vector<std::pair<glm::vec3, glm::vec4>> texels_;
};

} // namespace

RadianceImage prefiltered(RadianceImage equirectangular) {
    const std::vector<RadianceImage> pyramid = pyramid_of(std::move(equirectangular));
    RadianceImage atlas{{sharpest_side + sharpest_side / 2, sharpest_side}};
    atlas.texels.resize(std::size_t{atlas.size.width} * atlas.size.height);

    for (std::uint32_t map = 0; map < map_count; ++map) {
        const std::uint32_t side = std::max(sharpest_side >> map, least_side);
        const glm::uvec2 corner =
            map == 0 ? glm::uvec2(0)
                     : glm::uvec2(sharpest_side + least_side * (std::max(map, 4U) - 4),
                                  sharpest_side - 2 * side);
        const auto fill = [&](const auto& lobe) {
            for (std::uint32_t y = 0; y < side; ++y) {
                for (std::uint32_t x = 0; x < side; ++x) {
                    const glm::vec2 at =
                        glm::vec2(x, y) * (2.0F / static_cast<float>(side - 1)) - 1.0F;
                    atlas.texels[(corner.y + y) * atlas.size.width + corner.x + x] =
                        lobe(glm::normalize(unfolded(at)));
                }
            }
        };
        const float alpha = std::pow(static_cast<float>(map) / (map_count - 1), 3.0F);
        if (map == 0) {
            fill([&](const glm::vec3& axis) {
                return bilinear(pyramid[0], folded(axis) * 0.5F + 0.5F);
            });
        } else if (side > least_side) {
            fill(SampledLobe(pyramid, alpha, 2U << 2 * map));
        } else {
            fill(SummedLobe(pyramid[4], alpha));
        }
    }
    return atlas;
}

} // namespace stillframe
