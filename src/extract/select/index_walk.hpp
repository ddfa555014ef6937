#pragma once

#include "base/prefetch.hpp"
#include "extract/plan/volume.hpp"
#include "scene/objects/spatial_index.hpp"

namespace stillframe {

/// Calls `visit(cell, cutting)` for each cell of a tree whose box may touch the volume, in the
/// tree's order, with the planes that cut it. Nothing is tested below a node that is wholly inside.
template <class Visit>
void walk_index(const SpatialIndex& index, SpatialIndex::Tree tree, const Volume& volume,
                const Visit& visit) {
    struct Pending {
        std::uint32_t node;
        Volume::PlaneSet cutting;
    };
    std::array<Pending, SpatialIndex::max_depth + 1> stack;
    std::size_t depth = 0;
    if (index.root(tree) != no_index) {
        stack[depth++] = {index.root(tree), volume.all_planes()};
    }
    while (depth > 0) {
        const Pending next = stack[--depth];
        const SpatialIndex::Node& node = index.node(next.node);
        const std::optional cutting =
            next.cutting == 0 ? next.cutting : volume.cutting(node.bounds, next.cutting);
        if (!cutting) {
            continue;
        }
        if (node.is_leaf()) {
            visit(node.cell, *cutting);
        } else {
            prefetch(index.node(node.children[1]));
            stack[depth++] = {node.children[1], *cutting};
            stack[depth++] = {node.children[0], *cutting};
        }
    }
}

} // namespace stillframe
