#pragma once

// A mesh's bytes as the shaders read them.

#include "vulkan/pipelines/shader_data.hpp"

#include <stillframe/resource/mesh.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace stillframe::vulkan {

/// Leads what does not fit a vertex of fixed size: the UV sets after the first, then the influences
/// after the fourth, then the morph targets. Offsets count floats from the header's end.
struct ExtrasHeader {
    std::uint32_t first_vertex;
    std::uint32_t vertex_count;
    std::uint32_t uv_sets;
    std::uint32_t influences;
    std::uint32_t influences_at;
    std::uint32_t morph_targets;
    std::uint32_t morph_vectors; ///< For each vertex: position, then perhaps normal and tangent.
    std::uint32_t morphs_at;
};

[[nodiscard]] std::size_t vertex_stride(const MeshDesc& mesh);
void pack_vertices(const MeshDesc& mesh, std::byte* out);

/// Zero if it has none.
[[nodiscard]] std::size_t extras_size(const MeshDesc& mesh);
void pack_extras(const MeshDesc& mesh, std::uint32_t first_vertex, std::byte* out);

/// Each position once. Seams of normals and UVs triple the vertices of a box, and a pass that wants
/// only depth need not pay for them.
struct Outline {
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
};

/// Empty where it would gain little, so that a smooth mesh which changes in every frame, such as
/// cloth or water, costs only its own bytes.
[[nodiscard]] Outline outline_of(const MeshDesc& mesh);

} // namespace stillframe::vulkan
