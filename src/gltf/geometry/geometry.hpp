#pragma once

#include "gltf/geometry/topology.hpp"
#include "gltf/io/accessors.hpp"
#include "gltf/io/notes.hpp"

#include <compare>
#include <optional>
#include <vector>

namespace stillframe::gltf {

/// Where one vertex attribute comes from, if from anywhere.
struct Stream {
    Accessor* accessor = nullptr;
    std::optional<std::uint64_t> draco_id;
    bool normalized = false;

    explicit operator bool() const { return accessor != nullptr || draco_id.has_value(); }
    friend auto operator<=>(const Stream&, const Stream&) = default;
};

struct TargetStreams {
    Stream positions;
    Stream normals;
    Stream tangents;

    friend auto operator<=>(const TargetStreams&, const TargetStreams&) = default;
};

/// A primitive's shape, checked but not yet decoded. Equal ones decode to the same mesh.
struct Geometry {
    Mode mode = Mode::Triangles;
    Accessor* indices = nullptr;
    BufferView* draco = nullptr;
    std::uint64_t vertex_count = 0;
    std::uint64_t index_count = 0; ///< Once it is a list. With none, there is nothing to draw.

    Stream positions;
    Stream normals;
    Stream tangents;
    Stream colors;
    std::vector<Stream> uv_sets;
    std::vector<Stream> joint_sets;
    std::vector<Stream> weight_sets; ///< As many as there are joint sets.
    std::vector<TargetStreams> targets;

    /// What each vertex takes once it is decoded.
    [[nodiscard]] std::uint64_t vertex_size() const;

    friend auto operator<=>(const Geometry&, const Geometry&) = default;
};

inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";

[[nodiscard]] Geometry survey_geometry(const Json& primitive, Accessors& accessors,
                                       Buffers& buffers, Budget& budget, Notes& notes);

/// Unpacks the views and accessors that it reads, which other geometry may share. After this,
/// `decode_geometry` changes none of them, and so may run on several threads.
void unpack_sources(const Geometry& geometry);

/// The caller has paid for `geometry`. Only what a Draco stream adds to that is paid for here.
[[nodiscard]] MeshDesc decode_geometry(const Geometry& geometry, const Json& primitive,
                                       VertexCompactor& compactor, Budget& budget);

} // namespace stillframe::gltf
