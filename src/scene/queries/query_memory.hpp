#pragma once

#include <stillframe/animation/animation.hpp>

#include "scene/objects/page.hpp"
#include "scene/objects/spatial_index.hpp"

#include <memory>
#include <vector>

namespace stillframe {

/// What a scene's queries keep from one to the next. It is empty until the first.
struct QueryMemory {
    /// The spheres of a cell's items, side by side. They are made when a query first enters it.
    struct CellSpheres {
        std::uint64_t revision = 0;
        glm::dvec3 origin{0.0};
        std::array<CullSphere, SpatialIndex::cell_capacity> spheres{}; ///< Relative to `origin`.
    };

    std::vector<std::unique_ptr<CellSpheres>> cells;

    // Scratch.
    std::vector<std::pair<std::uint32_t, glm::dmat4>> parents; ///< Nodes, with their spaces.
    Pose pose;
    std::vector<Matrix3x4> palette;
    std::vector<glm::vec3> vertices;
};

} // namespace stillframe
