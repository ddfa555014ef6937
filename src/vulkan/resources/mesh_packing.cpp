#include "vulkan/resources/mesh_packing.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>

namespace stillframe::vulkan {
namespace {

constexpr std::uint32_t vertex_influences = 4;

template <class T>
void put(std::byte*& out, const T& value) {
    std::memcpy(out, &value, sizeof value);
    out += sizeof value;
}

template <class T>
T element_or(const std::vector<T>& values, std::size_t index, const T& fallback) {
    return values.empty() ? fallback : values[index];
}

std::array<std::int16_t, 4> packed_direction(const glm::vec3& direction, float w) {
    const float length = glm::length(direction);
    const glm::vec4 unit = length > 0.0F ? glm::vec4(direction / length, w) : glm::vec4(0.0F);
    const auto snorm = [](float x) {
        return static_cast<std::int16_t>(meshopt_quantizeSnorm(x, 16));
    };
    return {snorm(unit.x), snorm(unit.y), snorm(unit.z), snorm(unit.w)};
}

RigidVertex rigid_vertex(const MeshDesc& mesh, std::size_t index) {
    const glm::vec4 tangent = element_or(mesh.tangents, index, glm::vec4(0.0F));
    const glm::vec4 color = element_or(mesh.colors, index, glm::vec4(1.0F));
    return {
        .position = mesh.positions[index],
        .normal = packed_direction(element_or(mesh.normals, index, glm::vec3(0.0F)), 0.0F),
        // glTF ignores the tangents of a mesh that has no normals.
        .tangent = packed_direction(tangent, mesh.normals.empty() ? 0.0F : tangent.w),
        .uv = mesh.uv_sets.empty() ? glm::vec2(0.0F)
                                   : element_or(mesh.uv_sets[0], index, glm::vec2(0.0F)),
        .color = {meshopt_quantizeHalf(color.r), meshopt_quantizeHalf(color.g),
                  meshopt_quantizeHalf(color.b), meshopt_quantizeHalf(color.a)},
    };
}

SkinnedVertex skinned_vertex(const MeshDesc& mesh, std::size_t index) {
    SkinnedVertex vertex{.rigid = rigid_vertex(mesh, index)};
    for (std::uint32_t i = 0; i < std::min(mesh.influences, vertex_influences); ++i) {
        vertex.joints[i] = mesh.joints[index * mesh.influences + i];
        vertex.weights[static_cast<int>(i)] = mesh.weights[index * mesh.influences + i];
    }
    return vertex;
}

/// With no offsets yet, which may not fit in 32 bits.
ExtrasHeader count_extras(const MeshDesc& mesh) {
    ExtrasHeader header{
        .vertex_count = static_cast<std::uint32_t>(mesh.positions.size()),
        .uv_sets = static_cast<std::uint32_t>(std::max<std::size_t>(mesh.uv_sets.size(), 1) - 1),
        .influences = std::max(mesh.influences, vertex_influences) - vertex_influences,
        .morph_targets = static_cast<std::uint32_t>(mesh.morph_targets.size()),
        .morph_vectors = 1};
    for (const MorphTarget& target : mesh.morph_targets) {
        if (!mesh.normals.empty() && !target.tangents.empty()) {
            header.morph_vectors = 3;
        } else if (!mesh.normals.empty() && !target.normals.empty()) {
            header.morph_vectors = std::max(header.morph_vectors, 2U);
        }
    }
    return header;
}

} // namespace

std::size_t vertex_stride(const MeshDesc& mesh) {
    return mesh.influences > 0 ? sizeof(SkinnedVertex) : sizeof(RigidVertex);
}

void pack_vertices(const MeshDesc& mesh, std::byte* out) {
    for (std::size_t index = 0; index < mesh.positions.size(); ++index) {
        if (mesh.influences > 0) {
            put(out, skinned_vertex(mesh, index));
        } else {
            put(out, rigid_vertex(mesh, index));
        }
    }
}

std::size_t extras_size(const MeshDesc& mesh) {
    const ExtrasHeader header = count_extras(mesh);
    const std::size_t floats_each = 2 * (std::size_t{header.uv_sets} + header.influences) +
                                    3 * std::size_t{header.morph_targets} * header.morph_vectors;
    return floats_each == 0 ? 0 : sizeof header + floats_each * header.vertex_count * sizeof(float);
}

void pack_extras(const MeshDesc& mesh, std::uint32_t first_vertex, std::byte* out) {
    ExtrasHeader header = count_extras(mesh);
    const std::size_t vertices = header.vertex_count;
    header.first_vertex = first_vertex;
    header.influences_at = 2 * header.uv_sets * header.vertex_count;
    header.morphs_at = header.influences_at + 2 * header.influences * header.vertex_count;
    put(out, header);

    for (std::size_t set = 1; set < mesh.uv_sets.size(); ++set) {
        for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
            put(out, element_or(mesh.uv_sets[set], vertex, glm::vec2(0.0F)));
        }
    }
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        for (std::size_t i = vertex_influences; i < mesh.influences; ++i) {
            const std::size_t at = vertex * mesh.influences + i;
            put(out, glm::vec2(mesh.joints[at], mesh.weights[at]));
        }
    }
    for (const MorphTarget& target : mesh.morph_targets) {
        const std::array arrays{&target.positions, &target.normals, &target.tangents};
        for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
            for (const auto* displacements : std::span(arrays).first(header.morph_vectors)) {
                put(out, element_or(*displacements, vertex, glm::vec3(0.0F)));
            }
        }
    }
}

Outline outline_of(const MeshDesc& mesh) {
    // A smooth surface has six corners for each vertex, and a faceted one at most two.
    if (mesh.topology != Topology::Triangles || mesh.influences > 0 || mesh.indices.empty() ||
        mesh.indices.size() >= 4 * mesh.positions.size()) {
        return {};
    }
    std::vector<unsigned> remap(mesh.positions.size());
    const std::size_t unique =
        meshopt_generateVertexRemap(remap.data(), mesh.indices.data(), mesh.indices.size(),
                                    mesh.positions.data(), remap.size(), sizeof(glm::vec3));
    Outline outline{std::vector<glm::vec3>(unique), mesh.indices};
    meshopt_remapVertexBuffer(outline.positions.data(), mesh.positions.data(), remap.size(),
                              sizeof(glm::vec3), remap.data());
    for (std::uint32_t& index : outline.indices) {
        index = remap[index];
    }
    return outline;
}

} // namespace stillframe::vulkan
