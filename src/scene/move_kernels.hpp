#pragma once

// The vector code of a batch of moves.

#include "base/batch.hpp"
#include "scene/object_store.hpp"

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

/// Whether every handle is current, and every transform usable.
[[nodiscard]] bool are_valid(const ObjectStore& objects, const Moves& moves);

/// How placements reach memory. A frame reads every sphere, but only the placements that it
/// selects.
enum class Writing : std::uint8_t {
    Cached,
    /// For a batch that would flush the cache. It also spares reading the lines that it replaces.
    PastTheCache,
};

/// Makes those of some valid moves whose objects move directly, and says whether that was all.
[[nodiscard]] bool write_directly(ObjectStore& objects, const Moves& moves, Writing writing);

} // namespace stillframe
