#include "scene/page.hpp"

#include "base/finite.hpp"

#include <limits>

namespace stillframe {

CullSphere CullSphere::of(const Sphere& local, const Placement& placement) {
    const bool centered = local.center == glm::dvec3{0.0};
    const CullSphere sphere{
        .center = centered ? placement.position() : placement.affine().apply(local.center),
        .radius = static_cast<float>(std::max(local.radius, 0.0)) * placement.stretch()};
    // Scales multiply down a hierarchy, so finite edits can still add up to no usable bounds.
    if (!is_finite(glm::vec4{sphere.center, sphere.radius})) {
        return {.radius = std::numeric_limits<float>::infinity()};
    }
    return sphere;
}

Resident Page::read(std::uint32_t lane) const {
    Resident resident{placements[lane], records[lane], spheres[lane], detail_biases[lane], {}};
    for (std::size_t trait = 0; trait < trait_count; ++trait) {
        resident.traits.set(Trait(trait), has(lane, Trait(trait)));
    }
    return resident;
}

void Page::insert(const Resident& resident) {
    const std::uint32_t lane = free_lane();
    occupied |= lane_bit(lane);
    ++count;
    placements[lane] = resident.placement;
    records[lane] = resident.record;
    spheres[lane] = resident.sphere;
    detail_biases[lane] = resident.detail_bias;
    common_layers &= resident.record.layers;
    for (std::size_t trait = 0; trait < trait_count; ++trait) {
        traits[trait] |= Lanes{resident.traits.has(Trait(trait))} << lane;
    }
    ++revision;
}

void Page::remove(std::uint32_t lane) {
    occupied &= ~lane_bit(lane);
    --count;
    for (Lanes& lanes : traits) {
        lanes &= occupied;
    }
    ++revision;
}

} // namespace stillframe
