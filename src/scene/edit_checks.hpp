#pragma once

// What the edits of `Scene` check before they change anything.

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "scene/world.hpp"

namespace stillframe {

/// Positions and scales past this could overflow the floats that selection works in.
inline constexpr double max_magnitude = 1e15;

[[nodiscard]] inline bool is_usable(const Transform& transform) {
    // NaN passes through the sum and fails the comparison.
    const glm::dvec3 position = magnitudes(transform.position);
    const glm::vec3 scale = magnitudes(transform.scale);
    return position.x + position.y + position.z + (scale.x + scale.y + scale.z) <= max_magnitude &&
           is_rotation(transform.rotation);
}

[[nodiscard]] Failure being_read();
[[nodiscard]] Failure stale(std::string_view kind, std::uint32_t index);

[[nodiscard]] inline Result<> check_editable(const World& world) {
    if (world.being_read.load(std::memory_order_relaxed)) {
        return being_read();
    }
    return {};
}

[[nodiscard]] inline Result<> check_object(const World& world, ObjectId id) {
    if (!world.objects.contains(id)) {
        return stale("object", id.index);
    }
    return {};
}

/// Both of the above.
[[nodiscard]] Result<> check_editable(const World& world, ObjectId id);
[[nodiscard]] Result<> check_mesh_handle(const World& world, MeshId id);
[[nodiscard]] Result<> check_material_handle(const World& world, MaterialId id);
[[nodiscard]] Result<> check_placement(const Transform& transform);
[[nodiscard]] Result<> check_placement(const Affine& affine);
[[nodiscard]] Result<> check_batch_sizes(std::size_t handles, std::size_t values);

/// The same result, with the object named in front of its error.
[[nodiscard]] Result<> about(ObjectId id, const Result<>& result);

} // namespace stillframe
