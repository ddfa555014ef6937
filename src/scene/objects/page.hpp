#pragma once

#include <stillframe/base/bounds.hpp>
#include <stillframe/base/ids.hpp>

#include "base/lanes.hpp"
#include "scene/objects/placement.hpp"

#include <array>
#include <bit>
#include <memory>
#include <optional>

namespace stillframe {

inline constexpr std::uint32_t page_capacity = 64;

template <class T>
using PerLane = std::array<T, page_capacity>;

/// A sphere in floats, as the culling kernels read it. They allow for its rounding, and keep one
/// whose radius is infinite or NaN.
struct CullSphere {
    glm::vec3 center;
    float radius;

    /// With room for the rounding of placing it.
    [[nodiscard]] static CullSphere around(const Sphere& sphere) {
        const glm::dvec3 offset = magnitudes(sphere.center);
        const double room = (offset.x + offset.y + offset.z) * 0x1p-20;
        return {sphere.center, static_cast<float>(std::max(sphere.radius, 0.0) + room)};
    }
    /// Around all that lies within `radius` of an object's pivot, however the object is turned.
    [[nodiscard]] static CullSphere about_pivot(const Placement& placement, float radius) {
        return {placement.position(), radius * placement.stretch()};
    }
};

/// What a frame reads of an object beside its placement. The fields that an `Instance` has too lie
/// where they do there.
struct Record {
    // These three end an `InstancePlacement`.
    std::uint16_t continuity = 0;
    bool pickable = true;
    bool receives_decals = true;

    std::uint32_t generation = 0;
    std::uint64_t user_data = 0;
    std::uint32_t shape = no_index; ///< In the `ResourceRegistry`.
    std::uint32_t pose = no_index;  ///< In `World::poses`.
    float lod_bias = 1.0F;
    std::uint32_t layers = 0;

    [[nodiscard]] std::uint32_t end_of_placement() const {
        return std::bit_cast<std::array<std::uint32_t, 8>>(*this)[0];
    }
};

/// The optional columns of per-instance values.
enum Column : std::uint8_t { TintColumn, ValuesColumn };
inline constexpr std::array<Column, 2> all_columns{TintColumn, ValuesColumn};

inline glm::vec4 default_of(Column column) {
    return glm::vec4{column == TintColumn ? 1.0F : 0.0F};
}

/// The objects of 64 consecutive handle indices. An object keeps its lane for life, and its
/// placement and sphere are in its parent's space.
///
/// An object is either awake, and tested by every frame, or resting in the spatial index. It rests
/// when it is idle and its parent rests, unless it rides on a joint. `World::settle` moves objects
/// between the two.
struct alignas(64) Page {
    /// Where its objects are. A fixed step adds a second copy, and a lane's first move in a step is
    /// written to the one that is not current. So the step before is kept without being copied.
    struct alignas(64) Places {
        PerLane<CullSphere> spheres{}; ///< The objects' radii, about their pivots.
        PerLane<Placement> placements;
    };

    /// The page's part of the hierarchy. The first two are indices of nodes.
    struct Links {
        Lanes riders = 0;               ///< The children that are placed in a joint's space.
        PerLane<std::uint32_t> parents; ///< For the lanes in `children`.
        PerLane<std::uint32_t> nodes;   ///< For the lanes in `parents`.
        PerLane<std::uint32_t> sockets; ///< For the lanes in `riders`.
    };

    // What a move touches.
    std::unique_ptr<Places> second;
    std::uint32_t step = 0; ///< The step that `stepped` and `cut` are about.
    Lanes flipped = 0;      ///< Their current place is the one in `second`.
    Lanes stepped = 0;      ///< They moved in that step.
    Lanes cut = 0;          ///< They teleported or were made in it, and so are not blended.
    Lanes still = 0;        ///< `Mobility::Still`.
    Lanes moved = 0;        ///< Since the last frame,
    Lanes jumped = 0;       ///< and by a jump, as is every move of a still object.

    // What selection reads.
    Lanes resting = 0;
    Lanes visible = 0;
    Lanes drawable = 0; ///< They have at least one part.
    Lanes compound = 0; ///< They have more than one.
    Lanes posed = 0;    ///< They have a pose, or parts that need one.
    Lanes casters = 0;
    Lanes children = 0;
    Lanes parents = 0;

    // What `World::settle` works from.
    Lanes alive = 0;
    Lanes born = 0;     ///< Made since the last frame.
    Lanes resized = 0;  ///< Their radius has changed since then.
    Lanes on_trial = 0; ///< They become idle if they stay where they are a little longer.
    Lanes stirred = 0;  ///< They have moved since the last sweep for idle objects.
    Lanes idle = 0;
    Lanes drowsy = 0;    ///< They have just become idle, and may be able to rest.
    Lanes unindexed = 0; ///< They rest, and are not yet in the index.

    // When `on_trial` last gained a lane.
    std::uint32_t trial_step = 0;
    std::uint64_t trial_tick = 0;

    // An object is `visible` if it is shown and not concealed.
    Lanes shown = 0;        ///< `ObjectSettings::visible`.
    Lanes switched_off = 0; ///< By `Scene::set_visible`.
    Lanes concealed = 0;    ///< It or an ancestor is switched off.

    Lanes teleported = 0;     ///< Those in `jumped` that took no path, and so lose continuity.
    Lanes has_components = 0; ///< They may have an entry in one of the world's `Components`.
    /// Holds the layers of all that its objects and their descendants draw. An edit only marks it
    /// as unknown, and a query works it out.
    std::optional<std::uint32_t> layers_drawn;
    std::unique_ptr<Links> links;
    std::array<std::unique_ptr<PerLane<glm::vec4>>, all_columns.size()> columns;

    /// From each object's pivot to the far side of it and of its descendants, in its own space.
    alignas(64) PerLane<float> radii{};
    PerLane<std::uint32_t> revisions{}; ///< For occlusion tickets.
    PerLane<Record> records;
    Places first;

    [[nodiscard]] Places& now(std::uint32_t lane) {
        return has_lane(flipped, lane) ? *second : first;
    }
    [[nodiscard]] const Places& now(std::uint32_t lane) const {
        return has_lane(flipped, lane) ? *second : first;
    }
    /// For a lane that blends.
    [[nodiscard]] Places& before(std::uint32_t lane) {
        return has_lane(flipped, lane) ? first : *second;
    }
    [[nodiscard]] const Places& before(std::uint32_t lane) const {
        return has_lane(flipped, lane) ? first : *second;
    }

    [[nodiscard]] const Placement& current(std::uint32_t lane) const {
        return now(lane).placements[lane];
    }
    [[nodiscard]] const Placement& previous(std::uint32_t lane) const {
        return before(lane).placements[lane];
    }
    /// The lanes that moved along a path in that step.
    [[nodiscard]] Lanes blending(std::uint32_t current_step) const {
        return step == current_step ? stepped & ~cut : 0;
    }
    [[nodiscard]] Lanes riders() const { return children != 0 ? links->riders : 0; }
    [[nodiscard]] glm::vec4 value(Column column, std::uint32_t lane) const {
        return columns[column] ? (*columns[column])[lane] : default_of(column);
    }
};

/// Where an object lies.
template <class PageType>
struct SlotIn {
    PageType& page;
    std::uint32_t lane;

    [[nodiscard]] auto& record() const { return page.records[lane]; }
    [[nodiscard]] Lanes bit() const { return lane_bit(lane); }
    [[nodiscard]] bool is(Lanes Page::* set) const { return has_lane(page.*set, lane); }
    void set(Lanes Page::* set, bool value) const { set_lane(page.*set, lane, value); }
};
using Slot = SlotIn<Page>;
using ConstSlot = SlotIn<const Page>;

} // namespace stillframe
