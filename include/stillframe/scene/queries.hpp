#pragma once

/// \file
/// What `Scene::cast_ray` and `Scene::overlapping` take and give.

#include <stillframe/base/bounds.hpp>
#include <stillframe/base/ids.hpp>

#include <cstdint>

namespace stillframe {

/// A ray in world space.
struct Ray {
    glm::dvec3 origin{0.0};
    glm::dvec3 direction{0.0, 0.0, -1.0}; ///< Of any length but zero.
    double length = Box::infinity;        ///< How far it goes, in metres.
};

/// What shape a query takes each object to have.
enum class Against : std::uint8_t {
    /// Both sides of the finest level's triangles, as they are skinned and morphed. A material's
    /// cut-outs, displacement and billboarding are ignored. A host's mesh counts as its bounds.
    Triangles,
    /// A solid box around each part, which turns with it and follows its pose.
    Bounds,
};

/// Which objects a query may find. Hidden objects and hidden parts are never found. To have a
/// collider that nobody sees, put it on a layer that no camera shows.
struct Query {
    std::uint32_t layers = ~0U; ///< Only objects on one of these are found.
    Against against = Against::Triangles;
    ObjectId ignored; ///< It is not found, and nor are its descendants.
};

/// Where a ray first met an object.
struct RayHit {
    ObjectId object;
    std::uint32_t part = 0;
    std::uint32_t triangle = no_index; ///< In the part's mesh, unless bounds were hit.
    std::uint64_t user_data = 0;
    double distance = 0.0; ///< In metres. It is zero for a ray that starts inside bounds.
    glm::dvec3 position{0.0};
    glm::vec3 normal{0.0F}; ///< The face's, of unit length, on the side that the ray came from.
};

} // namespace stillframe
