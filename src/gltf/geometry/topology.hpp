#pragma once

#include <stillframe/resource/mesh.hpp>

#include <cstdint>
#include <vector>

namespace stillframe::gltf {

/// Numbered as in glTF.
enum class Mode : std::uint8_t {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan
};

[[nodiscard]] Topology topology_of(Mode mode);

/// How long `to_list` makes that many indices.
[[nodiscard]] std::uint64_t list_length(Mode mode, std::uint64_t count);

/// Unrolls strips, fans and loops, and drops what is left over after the last whole primitive.
[[nodiscard]] std::vector<std::uint32_t> to_list(Mode mode, std::vector<std::uint32_t> indices);

/// Many exporters give every primitive the same huge vertex arrays. This finds the few vertices
/// that one primitive uses, in a time that does not depend on the rest.
class VertexCompactor {
public:
    /// The vertices in use, in rising order. `indices`, all below `vertex_count`, are rewritten to
    /// refer to that list.
    [[nodiscard]] std::vector<std::uint32_t> compact(std::vector<std::uint32_t>& indices,
                                                     std::size_t vertex_count);

private:
    std::vector<std::uint32_t> new_numbers_; ///< All `no_index` between calls.
};

} // namespace stillframe::gltf
