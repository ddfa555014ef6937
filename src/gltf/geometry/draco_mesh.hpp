#pragma once

#include "gltf/io/elements.hpp"
#include "gltf/io/json.hpp"

#include <cstdint>
#include <memory>
#include <vector>

namespace draco {
class Mesh;
}

namespace stillframe::gltf {

/// What the head of a Draco stream promises. Draco allocates by these numbers without question.
struct DracoSize {
    std::uint64_t faces = 0;
    std::uint64_t points = 0; ///< Seams may add to these.
};

[[nodiscard]] DracoSize measure_draco(Bytes packed, const Json& place);

/// A decoded KHR_draco_mesh_compression stream.
class DracoMesh {
public:
    DracoMesh(Bytes packed, const Json& place);
    ~DracoMesh();

    [[nodiscard]] std::size_t point_count() const;
    /// A list of triangles, not yet checked against the points.
    [[nodiscard]] std::vector<std::uint32_t> indices() const;
    /// One element for each point. The bytes last until the next call.
    [[nodiscard]] Elements attribute(std::uint64_t id);

private:
    Json place_;
    std::unique_ptr<draco::Mesh> mesh_;
    std::vector<std::byte> attribute_;
};

} // namespace stillframe::gltf
