#pragma once

// The vector code of a batch of moves.

#include "base/batch.hpp"
#include "base/finite.hpp"
#include "scene/objects/object_store.hpp"

#include <span>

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

[[nodiscard]] inline bool is_usable(const Affine& affine) {
    return is_finite(affine) &&
           glm::length(affine.position) + max_stretch(affine.linear) <= max_magnitude;
}

/// A batch of moves, or a piece of one. `Value` is `Transform` or `Affine`.
template <class Value>
struct Moves {
    std::span<const ObjectId> ids;
    std::span<const Value> values;

    [[nodiscard]] Moves part(Piece piece) const {
        const std::size_t first = piece.start_in(ids.size());
        const std::size_t count = piece.end_in(ids.size()) - first;
        return {ids.subspan(first, count), values.subspan(first, count)};
    }
};

/// Whether every handle is current, and every value usable.
[[nodiscard]] bool are_valid(const ObjectStore& objects, const Moves<Transform>& moves);
[[nodiscard]] bool are_valid(const ObjectStore& objects, const Moves<Affine>& moves);

/// How placements reach memory. A frame reads every sphere, but only the placements that it
/// selects.
enum class Writing : std::uint8_t {
    Cached,
    /// For a batch that would flush the cache. It also spares reading the lines that it replaces.
    PastTheCache,
};

/// `ObjectStore::write_move` for each of some valid moves. It writes only those objects' own lanes.
void write_moves(ObjectStore& objects, const Moves<Transform>& moves, Writing writing);
void write_moves(ObjectStore& objects, const Moves<Affine>& moves, Writing writing);

/// The lanes that have that parent, and whose spheres lie inside `reach` of its pivot.
[[nodiscard]] Lanes within_reach(const PerLane<CullSphere>& spheres,
                                 const PerLane<std::uint32_t>& parents, std::uint32_t parent,
                                 float reach);

} // namespace stillframe
