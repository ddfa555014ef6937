#include "resource/meshes/triangle_tree.hpp"

#include <algorithm>

namespace stillframe::detail {
namespace {

struct BoundedTriangle {
    glm::vec3 min;
    glm::vec3 max;
    std::uint32_t number;

    [[nodiscard]] glm::vec3 center() const { return 0.5F * min + 0.5F * max; }
};

std::vector<BoundedTriangle> bound_triangles(const MeshDesc& mesh) {
    std::vector<BoundedTriangle> bounded(mesh.indices.size() / 3);
    for (std::uint32_t number = 0; number < bounded.size(); ++number) {
        const auto corner = [&](std::size_t i) {
            return mesh.positions[mesh.indices[3 * std::size_t{number} + i]];
        };
        bounded[number] = {glm::min(glm::min(corner(0), corner(1)), corner(2)),
                           glm::max(glm::max(corner(0), corner(1)), corner(2)), number};
    }
    return bounded;
}

/// Parts them at the middle of their centres' longest side, and returns how many come first.
std::size_t part_in_space(std::span<BoundedTriangle> some) {
    glm::vec3 least = some[0].center();
    glm::vec3 most = least;
    for (const BoundedTriangle& triangle : some) {
        least = glm::min(least, triangle.center());
        most = glm::max(most, triangle.center());
    }
    const glm::vec3 size = most - least;
    const glm::length_t axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const float middle = 0.5F * least[axis] + 0.5F * most[axis];
    return std::partition(some.begin(), some.end(),
                          [&](const BoundedTriangle& one) { return one.center()[axis] < middle; }) -
           some.begin();
}

} // namespace

TriangleTree::TriangleTree(const MeshDesc& mesh) {
    constexpr std::uint32_t leaf_size = 4;
    // Below this depth a node is cut in half by count, and any mesh then fits `max_depth`.
    constexpr std::size_t spatial_depth = max_depth - 32;

    std::vector<BoundedTriangle> bounded = bound_triangles(mesh);
    nodes.push_back({.count = static_cast<std::uint32_t>(bounded.size())});
    std::vector<std::pair<std::uint32_t, std::size_t>> unsplit{{0, 0}};
    while (!unsplit.empty()) {
        const auto [at, depth] = unsplit.back();
        unsplit.pop_back();
        const Node node = nodes[at];
        if (node.count <= leaf_size) {
            continue;
        }
        auto half = static_cast<std::uint32_t>(
            depth < spatial_depth ? part_in_space({&bounded[node.first], node.count}) : 0);
        half = half % node.count == 0 ? node.count / 2 : half;
        const auto children = static_cast<std::uint32_t>(nodes.size());
        nodes[at] = {.first = children};
        nodes.push_back({.first = node.first, .count = half});
        nodes.push_back({.first = node.first + half, .count = node.count - half});
        unsplit.insert(unsplit.end(), {{children + 1, depth + 1}, {children, depth + 1}});
    }

    // Children come after their parents.
    for (std::size_t at = nodes.size(); at-- > 0;) {
        Node& node = nodes[at];
        const auto fit = [&](const auto* first, std::uint32_t count) {
            node.min = first->min;
            node.max = first->max;
            for (const auto& below : std::span(first, count)) {
                node.min = glm::min(node.min, below.min);
                node.max = glm::max(node.max, below.max);
            }
        };
        node.count > 0 ? fit(&bounded[node.first], node.count) : fit(&nodes[node.first], 2);
    }
    nodes.shrink_to_fit();
    triangles.resize(bounded.size());
    std::ranges::transform(bounded, triangles.begin(), &BoundedTriangle::number);
}

} // namespace stillframe::detail
