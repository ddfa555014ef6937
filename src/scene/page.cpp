#include "scene/page.hpp"

namespace stillframe {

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
    set_layers(lane, resident.record.layers);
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
