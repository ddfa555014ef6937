#include "vulkan/passes/picture/effects.hpp"

#include <bloom_down.frag.hpp>
#include <bloom_up.frag.hpp>
#include <fxaa.frag.hpp>

#include <algorithm>

namespace stillframe::vulkan {

// The light beyond white is halved until it is a few pixels high, so that the glow has the same
// reach at any size. Each level is then added to the next larger, and all count alike.
void draw_bloom(Canvas& canvas) {
    constexpr std::uint32_t least_side = 12;
    std::array<PassImage, 12> levels{canvas.color()};
    std::size_t last = 0;
    do {
        const Extent size = levels[last].size;
        const float threshold = last == 0 ? 1.0F : 0.0F;
        levels[last + 1] = canvas.image({(size.width + 1) / 2, (size.height + 1) / 2});
        canvas.draw({.fragment = shaders::bloom_down_frag,
                     .target = levels[last + 1],
                     .inputs = {levels[last]},
                     .constants = std::as_bytes(std::span(&threshold, 1))});
        ++last;
    } while (last + 1 < levels.size() &&
             std::min(levels[last].size.width, levels[last].size.height) > least_side);

    for (std::size_t level = last; level > 0; --level) {
        const float strength =
            level > 1 ? 1.0F : canvas.view().style.post.bloom / static_cast<float>(last);
        canvas.draw({.fragment = shaders::bloom_up_frag,
                     .target = level > 1 ? levels[level - 1] : PassImage{},
                     .inputs = {levels[level]},
                     .constants = std::as_bytes(std::span(&strength, 1)),
                     .blend = AlphaMode::Additive});
    }
}

void draw_fxaa(Canvas& canvas) {
    canvas.draw({.fragment = shaders::fxaa_frag, .inputs = {canvas.color()}});
}

} // namespace stillframe::vulkan
