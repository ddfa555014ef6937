#include "vulkan/passes/lighting/light_grid.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

namespace stillframe::vulkan {
namespace {

constexpr std::uint32_t most_cells_across = 32;
constexpr std::uint32_t least_cell_pixels = 16;

/// Least x and y, then greatest, as shares of the view.
glm::vec4 screen_bounds(const LightReach& light, const glm::mat4& to_clip) {
    const glm::vec4 everywhere{0, 0, 1, 1};
    if (!std::isfinite(light.range)) {
        return everywhere;
    }
    glm::vec2 least{1.0F};
    glm::vec2 greatest{0.0F};
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 side = glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0F - 1.0F;
        const glm::vec4 clip = to_clip * glm::vec4(light.position + side * light.range, 1.0F);
        if (!(clip.w > 0.0F) || !std::isfinite(clip.x + clip.y + clip.w)) {
            return everywhere;
        }
        const glm::vec2 at = glm::vec2(clip) / clip.w * 0.5F + 0.5F;
        least = glm::min(least, at);
        greatest = glm::max(greatest, at);
    }
    return glm::clamp(glm::vec4(least, greatest), 0.0F, 1.0F);
}

} // namespace

void add_light_grid(std::span<const LightReach> lights, Extent size, ViewBlock& block,
                    std::pmr::vector<std::uint32_t>& words) {
    const glm::uvec2 pixels{size.width, size.height};
    const std::uint32_t cell = std::max(
        least_cell_pixels, std::bit_ceil(std::max(pixels.x, pixels.y)) / most_cells_across);
    const glm::uvec2 cells = (pixels + cell - 1U) / cell;
    const glm::uvec4 every_cell{0, 0, cells - 1U};
    const auto cells_of = [&](const LightReach& light) {
        const glm::vec4 bounds = screen_bounds(light, block.to_clip) * glm::vec4(pixels, pixels);
        return glm::min(glm::uvec4(bounds) / cell, glm::uvec4(cells, cells) - 1U);
    };
    const auto for_each_listing = [&](const auto& visit) {
        for (const LightReach& light : lights) {
            const glm::uvec4 span = cells_of(light);
            for (std::uint32_t y = span.y; y <= span.w && span != every_cell; ++y) {
                for (std::uint32_t x = span.x; x <= span.z; ++x) {
                    visit(y * cells.x + x, light.record);
                }
            }
        }
    };

    for (const LightReach& light : lights) {
        if (cells_of(light) == every_cell) {
            words.push_back(light.record);
            ++block.lights_everywhere;
        }
    }
    const auto grid = static_cast<std::uint32_t>(words.size());
    block.light_grid = grid;
    block.grid_columns = cells.x;
    block.cells_per_pixel = 1.0F / static_cast<float>(cell);

    // Each cell's word counts its lights, then says where its list ends, and at last where it
    // starts.
    words.resize(grid + cells.x * cells.y + 1);
    for_each_listing([&](std::uint32_t index, std::uint32_t /*record*/) { ++words[grid + index]; });
    std::inclusive_scan(words.begin() + grid, words.end(), words.begin() + grid, std::plus(),
                        static_cast<std::uint32_t>(words.size()));
    words.resize(words.back());
    for_each_listing(
        [&](std::uint32_t index, std::uint32_t record) { words[--words[grid + index]] = record; });
}

} // namespace stillframe::vulkan
