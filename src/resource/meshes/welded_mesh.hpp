#pragma once

#include <stillframe/resource/mesh.hpp>

#include <span>
#include <vector>

namespace stillframe {

/// A triangle mesh with its vertices joined wherever only the shading, or nothing, sets them apart.
/// The simplifier never moves a point where more than two vertices meet, which is every point of a
/// faceted or unindexed mesh. Seams of texture, colour and deformation stay, for it to keep.
class WeldedMesh {
public:
    /// `source` must outlive this.
    explicit WeldedMesh(const MeshDesc& source);

    [[nodiscard]] std::span<const glm::vec3> positions() const { return positions_; }
    [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_; }

    [[nodiscard]] double area_of(std::span<const std::uint32_t> triangles) const;

    /// Turns triangles of welded vertices into triangles of the source's. Each corner takes the
    /// vertex whose own faces lie most nearly as its triangle does, so hard edges stay hard.
    void split(std::span<std::uint32_t> triangles) const;

private:
    /// One of the source's vertices, with the mean direction of its faces.
    struct Wedge {
        std::uint32_t vertex;
        glm::vec3 facing;
    };

    std::vector<glm::vec3> positions_;
    std::vector<std::uint32_t> indices_;
    std::vector<Wedge> wedges_;
    std::vector<std::uint32_t> first_wedges_; ///< For each welded vertex, and one more.
};

} // namespace stillframe
