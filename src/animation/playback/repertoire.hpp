#pragma once

// All that an animation's bounds depend on. It leaves out times, weights and masks, so it seldom
// changes, and many objects have the same.

#include <stillframe/base/ids.hpp>

#include <compare>
#include <cstdint>
#include <span>

namespace stillframe {

/// The clips of a cross-fade. The rest pose counts as the clip `no_index`.
struct ClipPair {
    std::uint32_t first = no_index;
    std::uint32_t second = no_index;

    friend auto operator<=>(const ClipPair&, const ClipPair&) = default;
};

/// What one layer, root joint or override may do to the pose beneath it.
struct Influence {
    enum class Kind : std::uint8_t { Layer, Root, Override };

    Kind kind = Kind::Layer;
    bool additive = false;
    bool turns = false;      ///< It may give any rotation to the joint that it changes.
    std::uint32_t index = 0; ///< A layer's clip, or else a joint.
    /// The most that an override's numbers differ from those at rest, or if it is additive from
    /// those that change nothing. Each is zero if the override lacks that property.
    float translation = 0.0F;
    float scale = 0.0F;

    friend auto operator<=>(const Influence&, const Influence&) = default;
};

struct Repertoire {
    ClipPair clips;
    std::span<const Influence> influences; ///< In the order that they act.
};

} // namespace stillframe
