#include "gltf/geometry/mend.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::gltf {
namespace {

template <class Vector>
void zero_what_is_not_finite(std::vector<Vector>& vectors) {
    for (Vector& vector : vectors) {
        for (glm::length_t axis = 0; axis < Vector::length(); ++axis) {
            vector[axis] = std::isfinite(vector[axis]) ? vector[axis] : 0.0F;
        }
    }
}

bool has_direction(const glm::vec3& vector) {
    return std::isnormal(glm::dot(vector, vector));
}

glm::vec3 direction_or(const glm::vec3& vector, const glm::vec3& fallback) {
    return has_direction(vector) ? glm::normalize(vector) : fallback;
}

std::vector<glm::vec3> summed_face_normals(const MeshDesc& mesh) {
    std::vector<glm::vec3> sums(mesh.positions.size(), glm::vec3(0.0F));
    if (mesh.topology == Topology::Triangles) {
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto corners = std::span(mesh.indices).subspan(first, 3);
            const glm::vec3 origin = mesh.positions[corners[0]];
            const glm::vec3 normal = glm::cross(mesh.positions[corners[1]] - origin,
                                                mesh.positions[corners[2]] - origin);
            for (const std::uint32_t corner : corners) {
                sums[corner] += normal;
            }
        }
    }
    return sums;
}

void mend_normals(MeshDesc& mesh) {
    if (std::ranges::none_of(mesh.normals, has_direction)) {
        mesh.normals = {};
    }
    std::vector<glm::vec3> from_faces;
    for (std::size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
        glm::vec3& normal = mesh.normals[vertex];
        if (!has_direction(normal)) {
            if (from_faces.empty()) {
                from_faces = summed_face_normals(mesh);
            }
            normal = from_faces[vertex];
        }
        normal = direction_or(normal, {0, 1, 0});
    }
}

void mend_tangents(MeshDesc& mesh) {
    const auto usable = [](const glm::vec4& tangent) { return has_direction(glm::vec3(tangent)); };
    if (mesh.normals.empty() || std::ranges::none_of(mesh.tangents, usable)) {
        mesh.tangents = {};
    }
    for (std::size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
        glm::vec4& tangent = mesh.tangents[vertex];
        const glm::vec3 across = usable(tangent)
                                     ? glm::vec3(tangent)
                                     : glm::cross(mesh.normals[vertex], glm::vec3(0, 1, 0));
        tangent = {direction_or(across, {1, 0, 0}), tangent.w < 0.0F ? -1.0F : 1.0F};
    }
}

void mend_morph_target(MorphTarget& target, const MeshDesc& mesh) {
    if (mesh.normals.empty()) {
        target.normals = {};
    }
    if (mesh.tangents.empty()) {
        target.tangents = {};
    }
    zero_what_is_not_finite(target.normals);
    zero_what_is_not_finite(target.tangents);
}

} // namespace

void mend_attributes(MeshDesc& mesh) {
    mend_normals(mesh);
    mend_tangents(mesh);
    zero_what_is_not_finite(mesh.colors);
    for (std::vector<glm::vec2>& uvs : mesh.uv_sets) {
        zero_what_is_not_finite(uvs);
    }
    for (float& weight : mesh.weights) {
        weight = weight > 0.0F ? weight : 0.0F;
    }
    for (MorphTarget& target : mesh.morph_targets) {
        mend_morph_target(target, mesh);
    }
}

} // namespace stillframe::gltf
