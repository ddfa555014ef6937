#pragma once

// A clip's keys as the kernels want them. The layout depends on no model, so every model that
// shares the clip shares this too. Every curve is kept as it is, and none is approximated.

#include <stillframe/resource/clip.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace stillframe::detail {

/// Joints, and morph weights, are taken in blocks of this many neighbours, one to a lane.
inline constexpr std::uint32_t block_lanes = 8;

/// One number of each lane of a block.
struct alignas(32) BlockRow {
    std::array<float, block_lanes> lanes{};
};

[[nodiscard]] constexpr std::size_t components_of(Property property) {
    return property == Property::MorphWeights ? 1 : property == Property::Rotation ? 4 : 3;
}

/// The part of a track that drives one block. The track has columns from the first lane driven to
/// the last, so a vector read at `column` has each in its lane, and others' numbers around them.
struct TrackBlock {
    std::uint32_t block = 0;
    std::uint32_t driven = 0;  ///< A bit for each lane.
    std::ptrdiff_t column = 0; ///< Where lane 0 would be.
};

/// Every channel of a clip that has the same property, interpolation and key times. Channels that
/// never change count as having one key. A key is stored as rows, of `width` columns:
///
///     Step, Linear      a row for each component
///     Linear rotation   x, y, z, w, and the squared angle to the next key, which lies on the
///                       same side of the sphere
///     CubicSpline       the rows of the in-tangent, of the value, and of the out-tangent
struct Track {
    Property property{};
    Interpolation interpolation{};
    float keys_per_second = 0.0F;       ///< Zero unless the keys are evenly spaced.
    std::span<const float> times;       ///< Tracks with the same are neighbours, and share them.
    std::span<const TrackBlock> blocks; ///< Rising.
    std::size_t width = 0;
    std::size_t key_size = 0; ///< In floats.
    const float* values = nullptr;

    [[nodiscard]] std::size_t components() const { return components_of(property); }
    [[nodiscard]] bool is_slerp() const {
        return property == Property::Rotation && interpolation == Interpolation::Linear;
    }
    [[nodiscard]] const float* key(std::size_t index) const { return values + index * key_size; }
    /// The row of a key at which its value starts.
    [[nodiscard]] std::size_t value_row() const {
        return interpolation == Interpolation::CubicSpline ? components() : 0;
    }
    [[nodiscard]] std::uint32_t last_target() const {
        return blocks.back().block * block_lanes +
               static_cast<std::uint32_t>(std::bit_width(blocks.back().driven)) - 1;
    }
};

struct ClipKeys {
    /// The channels must have been checked.
    explicit ClipKeys(std::span<const Channel> channels);
    ClipKeys(const ClipKeys&) = delete;
    ClipKeys& operator=(const ClipKeys&) = delete;

    std::vector<Track> tracks;
    std::size_t constant_tracks = 0; ///< These come first.
    float duration = 0.0F;

private:
    // What the tracks refer to.
    std::vector<float> times_;
    std::vector<TrackBlock> blocks_;
    std::vector<BlockRow> values_; ///< With a spare row at each end, for vectors that overhang.
};

/// How many floats make one of a channel's values: 3, 4, or the length of a run of weights.
[[nodiscard]] inline std::size_t width_of(const Channel& channel) {
    return channel.values.size() / channel.times.size() /
           (channel.interpolation == Interpolation::CubicSpline ? 3 : 1);
}

} // namespace stillframe::detail
