#pragma once

// The vector code of a batch of moves that touch nothing but their objects' own lanes.

#include "base/batch.hpp"
#include "scene/world.hpp"

#include <span>

namespace stillframe {

/// A batch of moves, or a piece of one.
struct Moves {
    std::span<const ObjectId> ids;
    std::span<const Transform> transforms;

    [[nodiscard]] Moves part(Piece piece) const {
        const std::size_t first = piece.start_in(ids.size());
        const std::size_t count = piece.end_in(ids.size()) - first;
        return {ids.subspan(first, count), transforms.subspan(first, count)};
    }
};

/// Whether every move is valid and is just a write.
[[nodiscard]] bool are_valid_and_direct(const ObjectStore& objects, Moves moves);

/// How placements reach memory. A frame reads every sphere, but only the placements that it
/// selects.
enum class Writing : std::uint8_t {
    Cached,
    /// For a batch that would flush the cache. It also spares reading the lines that it replaces.
    PastTheCache,
};

/// The moves must have passed `are_valid_and_direct`.
void write_directly(const World& world, Moves moves, Writing writing);

} // namespace stillframe
