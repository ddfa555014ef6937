#pragma once

#include "vulkan/pipelines/pipelines.hpp"
#include "vulkan/resources/mesh_packing.hpp"
#include "vulkan/resources/staging.hpp"

#include <stillframe/resource/mesh.hpp>

namespace stillframe::vulkan {

/// Where one form of a mesh lies in its block's buffer, in the units that a draw takes.
struct Geometry {
    vk::Buffer buffer;
    std::uint32_t index_count = 0;
    std::uint32_t first_index = 0;
    std::int32_t first_vertex = 0;
};

/// A mesh in device-local memory.
class DeviceMesh {
public:
    /// No less than it will take.
    [[nodiscard]] static std::size_t most_bytes(const MeshDesc& mesh);

    DeviceMesh(const MeshDesc& mesh, Staging& staging);

    /// `RigidVertex` or `SkinnedVertex`.
    [[nodiscard]] const Geometry& full() const { return full_; }
    /// For a pass that reads only positions, and does not deform them. It may be the full one.
    [[nodiscard]] const Geometry& outline() const { return outline_; }
    [[nodiscard]] Vertices outline_vertices() const { return outline_vertices_; }
    /// What `outline` holds, if it is welded and the host may drop triangles. Otherwise empty.
    [[nodiscard]] const Outline& host_outline() const { return host_outline_; }
    /// Its topology, and how it deforms.
    [[nodiscard]] Features features() const { return features_; }
    /// Which of its attributes a shader can count on, as known bits.
    [[nodiscard]] Features facts() const { return facts_; }
    [[nodiscard]] bool has_tangents() const { return has_tangents_; }
    [[nodiscard]] bool has_later_uv_sets() const { return has_later_uv_sets_; }
    [[nodiscard]] Descriptor extras() const { return memory_.range(0, extras_size_); }
    [[nodiscard]] std::size_t byte_size() const { return memory_.size(); }

private:
    Features features_;
    Features facts_;
    bool has_tangents_;
    bool has_later_uv_sets_;
    Vertices outline_vertices_ = Vertices::Full;
    Geometry full_;
    Geometry outline_;
    Outline host_outline_;
    Allocation memory_;
    std::size_t extras_size_;
};

} // namespace stillframe::vulkan
