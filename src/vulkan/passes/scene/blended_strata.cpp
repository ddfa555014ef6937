#include "vulkan/passes/scene/blended_strata.hpp"

#include "base/finite.hpp"
#include "frame/entries.hpp"
#include "resource/meshes/deformed_bounds.hpp"
#include "vulkan/frame/recorder.hpp"
#include "vulkan/frame/view_block.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

/// From `min` up to, but not including, `max`.
struct Cells {
    glm::uvec2 min{std::numeric_limits<std::uint32_t>::max()};
    glm::uvec2 max{0};
};

/// In the world, around all that the vertex stage may make of one of a draw's entries.
Box drawn_bounds(const Snapshot& frame, const Draw& draw, std::uint32_t entry) {
    const Mesh& mesh = *frame.meshes()[draw.mesh];
    const FrameMaterial& material = frame.materials()[draw.material];
    const BlockElement element = element_of(frame.blocks(), entry);
    const Instance& instance = element.instance();
    Box box = deformed_bounds(
        mesh, pose_run(frame.morph_weights(), instance.morph_weights, mesh.morph_bounds().size()),
        pose_run(frame.palettes(), instance.palette, mesh.joint_bounds().size()));
    const double displacement = frame.layouts()[material.layout].layout->desc().max_displacement;
    box = {box.min - displacement, box.max + displacement};

    const InstancePlacement& placement = element.placement();
    if (!material.surface.billboard) {
        return box.transformed({placement.linear, placement.position});
    }
    const glm::dvec3 farthest = glm::max(-box.min, box.max);
    const glm::dvec3 scale{glm::length(placement.linear[0]), glm::length(placement.linear[1]),
                           glm::length(placement.linear[2])};
    const double radius = glm::length(farthest * scale);
    return {placement.position - radius, placement.position + radius};
}

/// A coarse grid over a camera's picture, which has the highest stratum drawn in each cell.
class StrataGrid {
public:
    StrataGrid(const View& camera, std::pmr::memory_resource& arena)
        : camera_(camera), to_clip_(clip_from_eye(camera, camera)),
          pixels_(camera.size.width, camera.size.height),
          cell_side_((std::max(pixels_.x, pixels_.y) + most_across - 1) / most_across),
          size_((pixels_ + cell_side_ - 1U) / cell_side_),
          strata_(std::size_t{size_.x} * size_.y, &arena) {}

    [[nodiscard]] Cells cells_under(const Box& box) const {
        Box seen;
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 point =
                glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
            const glm::dvec4 clip = to_clip_ * glm::dvec4(point - camera_.position, 1.0);
            if (!(clip.w > 0.0) || !is_finite(glm::dvec3(clip))) {
                return {glm::uvec2(0), size_};
            }
            seen.add(glm::dvec3(clip) / clip.w);
        }
        // A line or a point reaches half a pixel past its vertices.
        const auto cell_at = [&](const glm::dvec3& place, double margin) {
            const glm::dvec2 pixel = (0.5 * glm::dvec2(place) + 0.5) * glm::dvec2(pixels_) + margin;
            return glm::uvec2(glm::clamp(pixel, glm::dvec2(0.0), glm::dvec2(pixels_ - 1U))) /
                   cell_side_;
        };
        return {cell_at(seen.min, -0.5), cell_at(seen.max, 0.5) + 1U};
    }

    [[nodiscard]] std::uint32_t highest_in(const Cells& cells) {
        std::uint32_t highest = 0;
        for (std::uint32_t y = cells.min.y; y < cells.max.y; ++y) {
            for (const std::uint32_t stratum : row_of(cells, y)) {
                highest = std::max(highest, stratum);
            }
        }
        return highest;
    }

    void fill(const Cells& cells, std::uint32_t stratum) {
        for (std::uint32_t y = cells.min.y; y < cells.max.y; ++y) {
            std::ranges::fill(row_of(cells, y), stratum);
        }
    }

    [[nodiscard]] vk::Rect2D pixels_of(const Cells& cells) const {
        const glm::uvec2 corner = cells.min * cell_side_;
        const glm::uvec2 size = glm::min(cells.max * cell_side_, pixels_) - corner;
        return area_of({size.x, size.y}, corner);
    }

private:
    static constexpr std::uint32_t most_across = 128;

    [[nodiscard]] std::span<std::uint32_t> row_of(const Cells& cells, std::uint32_t y) {
        return std::span(strata_).subspan(std::size_t{y} * size_.x + cells.min.x,
                                          cells.max.x - cells.min.x);
    }

    const View& camera_;
    glm::dmat4 to_clip_;
    glm::uvec2 pixels_;
    std::uint32_t cell_side_;
    glm::uvec2 size_;
    std::pmr::vector<std::uint32_t> strata_;
};

/// A stratum that is being filled.
struct Pile {
    std::pmr::vector<Draw> draws;
    Cells covered;

    /// Adds the instance at that index in the frame's entries, which is one of the draw's.
    void add(const Draw& draw, std::uint32_t index, const Cells& cells) {
        if (index == draw.first || draws.empty() ||
            draws.back().first + draws.back().count != index) {
            draws.push_back(draw);
            draws.back().first = index;
            draws.back().count = 0;
        }
        ++draws.back().count;
        covered = {glm::min(covered.min, cells.min), glm::max(covered.max, cells.max)};
    }
};

bool is_glass(const Snapshot& frame, const Draw& draw) {
    return frame.materials()[draw.material].surface.transmits;
}

} // namespace

Slice<Draw> before_glass(const Snapshot& frame, const View& camera) {
    if (!is_lit(camera.style.shading)) {
        return camera.blended;
    }
    const std::span<const Draw> draws = frame[camera.blended];
    const auto glass =
        std::ranges::find_if(draws, [&](const Draw& draw) { return is_glass(frame, draw); });
    return {camera.blended.first, static_cast<std::uint32_t>(glass - draws.begin())};
}

std::pmr::vector<Stratum> blended_strata(FramePlan& plan, const View& camera,
                                         std::span<const Draw> draws) {
    const Snapshot& frame = plan.frame;
    std::pmr::vector<Stratum> strata(&plan.arena);
    if (draws.empty()) {
        return strata;
    }
    std::pmr::vector<Pile> piles(&plan.arena);
    StrataGrid grid(camera, plan.arena);
    for (const Draw& draw : draws) {
        const std::uint32_t rise = is_glass(frame, draw) ? 1 : 0;
        for (std::uint32_t index = draw.first; index < draw.first + draw.count; ++index) {
            const Cells cells = grid.cells_under(drawn_bounds(frame, draw, frame.entries()[index]));
            const std::uint32_t stratum = std::max(grid.highest_in(cells) + rise, 1U);
            grid.fill(cells, stratum);
            if (stratum > piles.size()) {
                piles.push_back({std::pmr::vector<Draw>(&plan.arena)});
            }
            piles[stratum - 1].add(draw, index, cells);
        }
    }
    vk::Rect2D stale = area_of(camera.size);
    for (Pile& pile : piles) {
        strata.push_back(
            {std::move(pile.draws), std::exchange(stale, grid.pixels_of(pile.covered))});
    }
    return strata;
}

} // namespace stillframe::vulkan
