#include "vulkan/passes/lighting/shadow_layout.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {
namespace {

template <class Visit>
void for_each_map(const Snapshot& frame, const View& camera, const Visit& visit) {
    if (!is_lit(camera.style.shading)) {
        return;
    }
    for (const ViewLight& light : frame[camera.lights]) {
        for (std::uint32_t i = 0; i < light.shadows.count; ++i) {
            visit(light.shadows.first + i, frame.lights()[light.light].light);
        }
    }
}

std::uint64_t squared(std::uint64_t side) {
    return side * side;
}

} // namespace

bool ShadowLayout::has_room_for(const View& camera) const {
    // Shelves of falling height never waste three quarters.
    const std::uint64_t more = new_texels(camera);
    return more == 0 || texels_ == 0 || texels_ + more <= squared(max_side_) / 4;
}

void ShadowLayout::add(const View& camera) {
    texels_ += new_texels(camera);
    for_each_map(*frame_, camera, [&](std::uint32_t view, const Light& light) {
        tiles_.try_emplace(view, ShadowTile{.housing_size = light.housing_size});
    });
}

std::uint64_t ShadowLayout::new_texels(const View& camera) const {
    std::uint64_t texels = 0;
    for_each_map(*frame_, camera, [&](std::uint32_t view, const Light& /*light*/) {
        texels += tiles_.contains(view) ? 0 : squared(frame_->views()[view].size.width);
    });
    return texels;
}

Extent ShadowLayout::pack() {
    std::uint32_t local_side = max_side_;
    Extent size = shelve(local_side);
    while (size.height > max_side_ && local_side > 1) {
        size = shelve(local_side /= 2);
    }
    return size;
}

std::size_t ShadowLayout::halved_count() const {
    return std::ranges::count_if(tiles_, [&](const auto& placed) {
        return placed.second.side < frame_->views()[placed.first].size.width;
    });
}

Extent ShadowLayout::shelve(std::uint32_t local_side) {
    std::pmr::multimap<std::uint32_t, ShadowTile*, std::greater<>> by_side(tiles_.get_allocator());
    std::uint64_t texels = 0;
    for (auto& [index, tile] : tiles_) {
        const View& view = frame_->views()[index];
        const std::uint32_t most =
            view.kind == ViewKind::Cascade ? std::min(8 * local_side, max_side_) : local_side;
        // By whole halvings, so that a cascade's texels stay where they were snapped to.
        for (tile.side = view.size.width; tile.side > most;) {
            tile.side /= 2;
        }
        texels += squared(tile.side);
        by_side.emplace(tile.side, &tile);
    }

    std::uint32_t width = by_side.empty() ? 1 : std::bit_ceil(by_side.begin()->first);
    while (squared(width) < texels && width < max_side_) {
        width *= 2;
    }
    glm::uvec2 corner{width, 0};
    std::uint32_t bottom = 0;
    for (const auto& [side, tile] : by_side) {
        if (corner.x + side > width) {
            corner = {0, bottom};
            bottom += side;
        }
        tile->corner = corner;
        corner.x += side;
    }
    return {width, std::bit_ceil(bottom)};
}

} // namespace stillframe::vulkan
