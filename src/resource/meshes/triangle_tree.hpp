#pragma once

#include <stillframe/resource/mesh.hpp>

namespace stillframe::detail {

/// A bounding volume hierarchy over a mesh's triangles, before any deformation.
struct TriangleTree {
    static constexpr std::size_t max_depth = 64;

    struct Node {
        glm::vec3 min{0.0F};
        std::uint32_t first = 0; ///< A leaf's first in `triangles`, or the first of two children.
        glm::vec3 max{0.0F};
        std::uint32_t count = 0; ///< Of a leaf's triangles, or else zero.
    };

    /// For a mesh that has triangles.
    explicit TriangleTree(const MeshDesc& mesh);

    std::vector<Node> nodes; ///< The root comes first.
    std::vector<std::uint32_t> triangles;
};

} // namespace stillframe::detail
