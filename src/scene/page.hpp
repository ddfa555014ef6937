#pragma once

#include <stillframe/base/ids.hpp>

#include "scene/cull_sphere.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace stillframe {

/// A set of a page's objects, with one bit for each lane.
using Lanes = std::uint64_t;

inline constexpr std::uint32_t page_capacity = 64;

constexpr Lanes lane_bit(std::uint32_t lane) {
    return Lanes{1} << lane;
}

/// In a portable build `std::popcount` is a library call, which costs more than this.
constexpr std::uint32_t count_lanes(Lanes lanes) {
    lanes -= lanes >> 1 & 0x5555555555555555;
    lanes = (lanes & 0x3333333333333333) + (lanes >> 2 & 0x3333333333333333);
    return static_cast<std::uint32_t>(
        ((lanes + (lanes >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/// Lets a loop visit a set's lanes in rising order: `for (const auto lane : EachLane(set))`.
class EachLane {
public:
    explicit EachLane(Lanes lanes) : left_(lanes) {}

    [[nodiscard]] EachLane begin() const { return *this; }
    [[nodiscard]] static EachLane end() { return EachLane(0); }
    std::uint32_t operator*() const { return std::countr_zero(left_); }
    void operator++() { left_ &= left_ - 1; }
    friend bool operator==(EachLane, EachLane) = default;

private:
    Lanes left_;
};

/// What is true of an object. A page keeps each of these as a set of lanes.
enum class Trait : std::uint8_t {
    Visible,
    CastsShadows,
    Still,
    Drawable, ///< It has at least one part.
    Plain,    ///< It is one rigid part at its own origin, so its placement is its one instance.
    Levelled, ///< One of its meshes has detail levels.
    Attached, ///< It may be a camera, a light or a decal, or shine its model's lights.
    Parked,   ///< Its whole tree is out of every view, so its placement has been left out of date.
};
inline constexpr std::size_t trait_count = 8;

class Traits {
public:
    [[nodiscard]] bool has(Trait trait) const { return (bits_ >> unsigned(trait) & 1U) != 0; }
    void set(Trait trait, bool value) {
        bits_ = (bits_ & ~(1U << unsigned(trait))) | unsigned{value} << unsigned(trait);
    }

private:
    unsigned bits_ = 0;
};

/// What extraction reads of an object beside its placement. The fields that an `Instance` has too
/// lie where they do there.
struct Record {
    ObjectId id;
    std::uint64_t user_data = 0;
    std::uint32_t shape = no_index;
    std::uint32_t character = no_index;
    std::uint32_t revision = 1;
    std::uint32_t layers = 0;
};

/// One object, out of its page.
struct Resident {
    Placement placement;
    Record record;
    CullSphere sphere;
    float detail_bias = 1.0F;
    Traits traits;
};

/// Up to 64 objects. It is either a cell of the spatial index, or a run of the objects that every
/// frame tests. Placements are what the next frame will show.
struct alignas(64) Page {
    template <class T>
    using PerLane = std::array<T, page_capacity>;

    std::array<Lanes, trait_count> traits{};
    Lanes occupied = 0;
    std::uint64_t revision = 0; ///< Rises with its membership, and with any member's revision.
    std::uint32_t serial = 0;   ///< Tells it from earlier pages with the same number.
    std::uint32_t count = 0;
    std::uint32_t common_layers = ~0U; ///< Layers that all of them are sure to be on.
    std::uint32_t used_layers = 0;     ///< Layers that any of them may be on.

    std::uint32_t cell = no_index; ///< Its leaf in the spatial index, if it is one.
    /// The radii of what has left since that leaf's box was fitted may add up to this.
    float slack = 0.0F;

    alignas(64) PerLane<CullSphere> spheres;
    PerLane<float> detail_biases{};
    PerLane<Record> records;
    alignas(64) PerLane<Placement> placements;

    [[nodiscard]] Lanes with(Trait trait) const { return traits[std::size_t(trait)]; }
    [[nodiscard]] Lanes shown() const {
        return with(Trait::Visible) & with(Trait::Drawable) & ~with(Trait::Parked);
    }
    [[nodiscard]] bool has(std::uint32_t lane, Trait trait) const {
        return (with(trait) & lane_bit(lane)) != 0;
    }
    void set(std::uint32_t lane, Trait trait, bool value) {
        Lanes& lanes = traits[std::size_t(trait)];
        lanes = (lanes & ~lane_bit(lane)) | Lanes{value} << lane;
    }

    /// Those of `lanes` that are on any of `layers`.
    [[nodiscard]] Lanes on_layers(Lanes lanes, std::uint32_t layers) const {
        if ((common_layers & layers) != 0) {
            return lanes;
        }
        for (const std::uint32_t lane : EachLane(lanes)) {
            lanes ^= Lanes{(records[lane].layers & layers) == 0} << lane;
        }
        return lanes;
    }
    void set_layers(std::uint32_t lane, std::uint32_t mask) {
        records[lane].layers = mask;
        common_layers &= mask;
        used_layers |= mask;
    }

    [[nodiscard]] Resident read(std::uint32_t lane) const;
    /// Where the next object goes. The page must not be full.
    [[nodiscard]] std::uint32_t free_lane() const { return std::countr_zero(~occupied); }
    [[nodiscard]] std::uint32_t any_lane() const { return std::countr_zero(occupied); }
    void insert(const Resident& resident);
    void remove(std::uint32_t lane);
};

} // namespace stillframe
