#include "town/finishes.hpp"

#include "town/random.hpp"

#include <stillframe/resource/pbr.hpp>

#include <cmath>
#include <functional>
#include <utility>

namespace stillframe::app {
namespace {

/// Gives the sRGB grey and the alpha at a point of the unit square.
using Pattern = std::function<glm::vec2(glm::vec2)>;

float speckle(glm::vec2 cell) {
    const glm::uvec2 whole(cell);
    return Random(whole.x).fork(whole.y).between(0, 1);
}

/// Noise that tiles, with `cells` bumps along each side.
float mottle(glm::vec2 uv, float cells) {
    const glm::vec2 cell = glm::floor(uv * cells);
    const glm::vec2 ease = glm::smoothstep(0.0F, 1.0F, uv * cells - cell);
    const auto corner = [&](float x, float y) {
        return speckle(glm::mod(cell + glm::vec2{x, y}, cells));
    };
    return glm::mix(glm::mix(corner(0, 0), corner(1, 0), ease.x),
                    glm::mix(corner(0, 1), corner(1, 1), ease.x), ease.y);
}

/// A point in a running bond of `counts` bricks, slabs or tiles.
struct Bond {
    glm::vec2 within;
    float tone; ///< The same for the whole of one brick.

    Bond(glm::vec2 uv, glm::vec2 counts) {
        glm::vec2 place = uv * counts;
        place.x = std::fmod(place.x + std::floor(place.y) / 2, counts.x);
        within = glm::fract(place);
        tone = speckle(place);
    }
};

glm::vec2 brick_pattern(glm::vec2 uv) {
    const Bond bond(uv, {8, 16});
    const bool mortar = bond.within.x < 0.06F || bond.within.y < 0.13F;
    return {mortar ? 0.74F : 0.86F + 0.14F * bond.tone, 1};
}

glm::vec2 tile_pattern(glm::vec2 uv) {
    const Bond bond(uv, {16, 8});
    const float overlap = 0.7F + 0.3F * glm::smoothstep(0.0F, 0.4F, bond.within.y);
    return {overlap * (bond.within.x < 0.12F ? 0.8F : 0.86F + 0.14F * bond.tone), 1};
}

glm::vec2 paving_pattern(glm::vec2 uv) {
    const Bond bond(uv, {6, 8});
    const bool joint = bond.within.x < 0.04F || bond.within.y < 0.05F;
    return {joint ? 0.74F : 0.87F + 0.1F * bond.tone + 0.03F * mottle(uv, 48), 1};
}

glm::vec2 sett_pattern(glm::vec2 uv) {
    const Bond bond(uv, {16, 24});
    const glm::vec2 edge = glm::abs(bond.within - 0.5F) * 2.0F;
    const float dome = 1 - 0.24F * glm::smoothstep(0.65F, 1.0F, std::max(edge.x, edge.y));
    return {dome * (0.82F + 0.13F * bond.tone + 0.05F * mottle(uv, 4)), 1};
}

glm::vec2 crossing_pattern(glm::vec2 uv) {
    const bool painted = std::abs(glm::fract(uv.x * 8) - 0.5F) < 0.27F;
    return {0.93F, painted ? 0.9F : 0};
}

glm::vec2 manhole_pattern(glm::vec2 uv) {
    const float radius = glm::length(uv - 0.5F) * 2;
    const glm::vec2 grid = glm::fract(uv * 9.0F);
    const bool raised = radius > 0.74F ? radius > 0.82F : grid.x > 0.35F && grid.y > 0.35F;
    return {raised ? 0.36F : 0.17F, radius < 0.96F ? 1 : 0};
}

/// The pattern covers `metres` each way.
Result<Material> patterned(const Pattern& pattern, float metres, Pbr pbr = {.roughness = 0.9F},
                           glm::uvec2 size = {256, 256}) {
    TextureDesc image{.name = "town pattern", .size = {size.x, size.y}};
    for (std::uint32_t texel = 0; texel < size.x * size.y; ++texel) {
        const glm::vec2 uv =
            (glm::vec2(glm::uvec2{texel % size.x, texel / size.x}) + 0.5F) / glm::vec2(size);
        const glm::vec<2, std::uint8_t> value(pattern(uv) * 255.0F);
        image.rgba.insert(image.rgba.end(), {value.x, value.x, value.x, value.y});
    }
    return Texture::create(std::move(image)).and_then([&](TextureRef texture) {
        pbr.base_color_texture = {.texture = std::move(texture), .scale = glm::vec2{1 / metres}};
        return make_material(pbr);
    });
}

} // namespace

Result<Material> finish_material(Finish finish) {
    switch (finish) {
    case Finish::Gloss:
        return make_material({.roughness = 0.25F});
    case Finish::Glass:
        return make_material({.metallic = 0.7F, .roughness = 0.18F});
    case Finish::Glow:
        return make_material({.unlit = true});
    case Finish::Brick:
        return patterned(brick_pattern, 2.4F);
    case Finish::Tiles:
        return patterned(tile_pattern, 4);
    case Finish::Paving:
        return patterned(paving_pattern, 4.5F);
    case Finish::Setts:
        return patterned(sett_pattern, 4.5F);
    case Finish::Plain:
        break;
    }
    return make_material({.roughness = 0.9F});
}

Result<Material> crossing_material() {
    // With a single row, a glancing view along the stripes does not pick a mipmap that blurs them.
    return patterned(crossing_pattern, 1, {.surface = {.alpha = AlphaMode::Blend}}, {256, 1});
}

Result<Material> manhole_material() {
    return patterned(manhole_pattern, 1, {.surface = {.alpha = AlphaMode::Blend}});
}

} // namespace stillframe::app
