#pragma once

#include "vulkan/frame/coverage_kernels.hpp"
#include "vulkan/frame/draw_table.hpp"

#include <stillframe/frame/snapshot.hpp>

#include <optional>

namespace stillframe::vulkan {

/// A software device spends far longer on a triangle that covers no sample than the host takes to
/// find that out. This gives an instance an index list of its own, without those triangles.
class TriangleFilter {
public:
    /// A view as one pass rasterises it.
    struct Screen {
        Screen(const View& view, Extent pixels, vk::SampleCountFlagBits sample_count,
               bool clamps_depth, const Limits& limits);

        glm::dvec3 eye;
        glm::mat4 rows; ///< As in `PixelProjection`, from the world's axes at the eye.
        SampleGrid grid;
    };
    /// One form of a mesh that is rigid or skinned, and that nothing else moves.
    struct Shape {
        const Mesh& mesh;
        const DeviceMesh& copy;
        bool is_outline;
    };

    /// It adds its lists to `indices`.
    TriangleFilter(const Snapshot& frame, std::pmr::vector<std::uint32_t>& indices,
                   std::pmr::memory_resource& arena)
        : frame_(frame), indices_(indices), palette_(&arena), posed_(&arena), pixels_(&arena),
          kept_(&arena) {}

    /// Whether a mesh has enough triangles to repay a draw for each instance.
    [[nodiscard]] static bool suits(const Geometry& geometry) {
        return geometry.index_count >= 3 * least_triangles;
    }

    /// The indices of the triangles of that entry that may show, or nothing if it is to be drawn
    /// whole. `state` says which faces are culled.
    [[nodiscard]] std::optional<Slice<std::uint32_t>>
    filter(const Screen& screen, const Shape& shape, const DrawState& state, std::uint32_t entry);

    [[nodiscard]] std::size_t dropped() const { return dropped_; }

private:
    static constexpr std::uint32_t least_triangles = 48;

    /// Fills `posed_`, and gives a bound on the numbers that it took.
    float pose(const Mesh& mesh, std::uint32_t first_joint);

    const Snapshot& frame_;
    std::pmr::vector<std::uint32_t>& indices_;
    std::pmr::vector<glm::mat4> palette_;
    std::pmr::vector<glm::vec3> posed_;
    std::pmr::vector<glm::vec2> pixels_;
    std::pmr::vector<std::uint32_t> kept_;
    std::size_t dropped_ = 0;
};

} // namespace stillframe::vulkan
