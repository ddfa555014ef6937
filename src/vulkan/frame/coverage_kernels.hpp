#pragma once

// Finds the triangles that a rasteriser could give a fragment. Every doubt keeps a triangle.

#include <stillframe/resource/mesh.hpp>

#include <cstdint>
#include <span>

namespace stillframe::vulkan {

/// From a mesh's points to a view, as the rows of a matrix. Divided by `w`, `x` and `y` are pixels.
struct PixelProjection {
    glm::vec4 x;
    glm::vec4 y;
    glm::vec4 z;
    glm::vec4 w;
    float least_w = 0.0F; ///< Below it, rounding may move a point by more than the slack.
};

/// Where a rasteriser looks.
struct SampleGrid {
    glm::vec2 size;                     ///< In pixels.
    std::span<const glm::vec2> samples; ///< From each pixel's corner.
    /// How far the device may put a vertex from where `project_points` does, in pixels.
    float slack = 0.0F;
    /// The sign of the cross product of a culled triangle's edges, or zero if none is culled.
    float culled_sign = 0.0F;
};

/// The next two write whole vectors, so their outputs need this many elements to spare.
inline constexpr std::size_t coverage_padding = 16;

/// The mesh's positions, skinned by a palette of affine matrices.
void skin_points(const MeshDesc& mesh, const glm::mat4* palette, glm::vec3* points);

/// A point that may be clipped by depth, or is over a view's size outside the view, becomes NaN.
void project_points(std::span<const glm::vec3> points, const PixelProjection& projection,
                    glm::vec2 size, glm::vec2* pixels);

/// Writes the numbers of the triangles that may cover a sample, in order, and gives how many.
[[nodiscard]] std::size_t find_covering(std::span<const std::uint32_t> indices,
                                        const glm::vec2* pixels, const SampleGrid& grid,
                                        std::uint32_t* triangles);

} // namespace stillframe::vulkan
