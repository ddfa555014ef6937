#pragma once

#include <stillframe/resource/mesh.hpp>

namespace stillframe {

/// The vertex as a shader would leave it: morphed, and then skinned if there is a palette.
inline glm::vec3 deformed_vertex(const MeshDesc& mesh, std::size_t vertex,
                                 std::span<const float> weights,
                                 std::span<const Matrix3x4> palette) {
    glm::vec3 position = mesh.positions[vertex];
    for (std::size_t target = 0; target < weights.size(); ++target) {
        if (weights[target] != 0.0F && !mesh.morph_targets[target].positions.empty()) {
            position += mesh.morph_targets[target].positions[vertex] * weights[target];
        }
    }
    if (palette.empty()) {
        return position;
    }
    glm::vec3 skinned{0.0F};
    for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
        skinned += palette[mesh.joints[i]].apply(position) * mesh.weights[i];
    }
    return skinned;
}

} // namespace stillframe
