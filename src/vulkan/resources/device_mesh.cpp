#include "vulkan/resources/device_mesh.hpp"

#include "base/round_up.hpp"

namespace stillframe::vulkan {
namespace {

std::size_t packed_size(const MeshDesc& mesh, std::size_t outline_vertices) {
    // One spare element before each array of vertices lets it start on a multiple of its stride.
    const std::size_t indices = mesh.indices.size() * sizeof(std::uint32_t);
    return extras_size(mesh) + (mesh.positions.size() + 1) * vertex_stride(mesh) + indices +
           (outline_vertices > 0 ? (outline_vertices + 1) * sizeof(glm::vec3) + indices : 0);
}

Features deformation_of(const MeshDesc& mesh) {
    const bool has_extras = !mesh.morph_targets.empty() || mesh.influences > 4;
    return (mesh.influences > 0 ? feature::skinned : 0) | (has_extras ? feature::extras : 0);
}

Features features_of(Topology topology) {
    if (topology == Topology::Triangles) {
        return 0;
    }
    return topology == Topology::Lines ? feature::lines : feature::points;
}

Features facts_of(const MeshDesc& mesh) {
    const auto is_direction = [](const glm::vec3& v) { return std::isnormal(glm::dot(v, v)); };
    const auto is_tangent = [&](const glm::vec4& v) {
        return is_direction(v) && std::abs(v.w) > 0.5F;
    };
    const bool normals = !mesh.normals.empty() && std::ranges::all_of(mesh.normals, is_direction);
    const bool tangents =
        normals && !mesh.tangents.empty() && std::ranges::all_of(mesh.tangents, is_tangent);
    return feature::known((normals ? feature::with_normals : 0) |
                          (tangents ? feature::with_tangents : 0) |
                          (mesh.colors.empty() ? feature::without_colors : 0));
}

} // namespace

std::size_t DeviceMesh::most_bytes(const MeshDesc& mesh) {
    return packed_size(mesh, mesh.positions.size());
}

DeviceMesh::DeviceMesh(const MeshDesc& mesh, Staging& staging)
    : features_(deformation_of(mesh) | features_of(mesh.topology)), facts_(facts_of(mesh)),
      has_tangents_(!mesh.tangents.empty()), has_later_uv_sets_(mesh.uv_sets.size() > 1),
      extras_size_(extras_size(mesh)) {
    Outline outline = outline_of(mesh);
    std::vector<std::byte> packed(packed_size(mesh, outline.positions.size()));
    memory_ = staging.device().memory().allocate(MemoryUse::Geometry, packed.size());

    // Every mesh in a block is bound at the block's start, so arrays are placed by element.
    struct Placed {
        std::uint32_t first;
        std::byte* out;
    };
    std::size_t end = memory_.offset() + extras_size_;
    const auto place = [&](std::size_t count, std::size_t element) {
        const std::size_t start = round_up(end, element);
        end = start + count * element;
        return Placed{static_cast<std::uint32_t>(start / element),
                      packed.data() + (start - memory_.offset())};
    };
    const auto copy = [&]<class T>(const std::vector<T>& values) {
        const Placed placed = place(values.size(), sizeof(T));
        std::ranges::copy(std::as_bytes(std::span(values)), placed.out);
        return placed.first;
    };

    const Placed vertices = place(mesh.positions.size(), vertex_stride(mesh));
    pack_vertices(mesh, vertices.out);
    if (extras_size_ > 0) {
        pack_extras(mesh, vertices.first, packed.data());
    }
    full_ = {memory_.buffer(), count_of(mesh.indices), copy(mesh.indices),
             static_cast<std::int32_t>(vertices.first)};
    outline_ = full_;
    if (!outline.positions.empty()) {
        outline_vertices_ = Vertices::Welded;
        outline_ = {memory_.buffer(), count_of(outline.indices), copy(outline.indices),
                    static_cast<std::int32_t>(copy(outline.positions))};
    }
    staging.copy(packed, memory_);
    if (staging.device().limits().idle_triangles_cost) {
        host_outline_ = std::move(outline);
    }
}

} // namespace stillframe::vulkan
