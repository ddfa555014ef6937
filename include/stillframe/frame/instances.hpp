#pragma once

/// \file
/// The instances that a snapshot's draws refer to, and the blocks that hold them.

#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>

#include <cstdint>
#include <span>

namespace stillframe {

/// One part of one object. `object` and `part` are its key, which is the same in every frame.
struct Instance {
    ObjectId object;
    std::uint64_t user_data = 0;
    std::uint32_t part = 0;
    /// Where its joints start in `Snapshot::palettes`. With `no_index` it is drawn unskinned.
    std::uint32_t palette = no_index;
    /// Where its mesh's weights start in `Snapshot::morph_weights`. With `no_index` all are zero.
    std::uint32_t morph_weights = no_index;
    std::uint32_t layers = 0;

    friend constexpr bool operator==(const Instance&, const Instance&) = default;
};

/// From an instance's mesh, after morphing and skinning, to the world. It is the same for every
/// view: subtract the view's position in double precision, and only then round to floats.
struct alignas(64) InstancePlacement {
    glm::dvec3 position;
    glm::mat3 linear;
    /// Changes when the object teleports, or gets a new appearance or mesh. If it is the same in
    /// two frames, the instance moved along a path between them.
    std::uint16_t continuity;
    bool pickable;        ///< From its object's `ObjectSettings`.
    bool receives_decals; ///< Likewise.
};

/// Up to `capacity` instances, as columns of equal length. It may hold some that no view draws.
///
/// Objects at rest lie in shared blocks, which are immutable and pass from frame to frame, so a
/// renderer can keep them on its device by version. They have no palettes or morph weights. What
/// moves or is posed lies in blocks of the frame's own, which have no version and come first.
struct InstanceBlock {
    static constexpr std::uint32_t capacity = 256;

    Version version;
    std::span<const InstancePlacement> placements;
    std::span<const Instance> instances;
    std::span<const glm::vec4> tints;  ///< See `Scene::set_tint`. If it is empty, all are white.
    std::span<const glm::vec4> values; ///< See `Scene::set_values`. If it is empty, all are zero.
};

} // namespace stillframe
