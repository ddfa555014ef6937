#include "extract/draws/lod_kernels.hpp"

#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extract/draws/lod_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {

void raise_densities(const Cluster& cluster, const Sight& sight, const WideLanes& lanes,
                     Cluster::PerItem<float>& densities) {
    for (std::size_t first = 0; first < cluster.count; first += group_size) {
        const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(
            lanes.words[first / 64] >> first % 64 & (lane_bit(group_size) - 1))};
        if (bits[0] == 0) {
            continue;
        }
        Group density = Set(group, sight.at_one_metre);
        if (sight.is_perspective) {
            const Quad spheres = gather_blocks([&](std::size_t i) HWY_ATTR {
                return LoadU(block, &cluster.spheres[first + i].center.x);
            });
            const Group x = spheres.x - Set(group, sight.eye.x);
            const Group y = spheres.y - Set(group, sight.eye.y);
            const Group z = spheres.z - Set(group, sight.eye.z);
            const Group distance =
                Sqrt(MulAdd(x, x, MulAdd(y, y, z * z))) -
                (LoadU(group, &cluster.spreads[first]) + Set(group, sight.rounding));
            const Group least = Set(group, least_distance);
            density = density / IfThenElse(distance > least, distance, least);
        }
        StoreU(Max(LoadU(group, &densities[first]),
                   IfThenElseZero(LoadMaskBits(group, bits.data()), density)),
               group, &densities[first]);
    }
}

WideLanes find_out_of_band(const Cluster& cluster, const Cluster::PerItem<float>& densities,
                           Cluster::Band& common) {
    WideLanes outside;
    Group highest_least = Zero(group);
    Group lowest_most = Set(group, std::numeric_limits<float>::infinity());
    for (std::size_t first = 0; first < cluster.count; first += group_size) {
        const Group density = LoadU(group, &densities[first]);
        const Group least = LoadU(group, &cluster.least_densities[first]);
        const Group most = LoadU(group, &cluster.most_densities[first]);
        highest_least = Max(highest_least, least);
        lowest_most = Min(lowest_most, most);
        outside.words[first / 64] |= std::uint64_t{bits_of(group, Or(density<least, density> most))}
                                     << first % 64;
    }
    common = {GetLane(MaxOfLanes(group, highest_least)), GetLane(MinOfLanes(group, lowest_most))};
    return outside;
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(raise_densities);
HWY_EXPORT(find_out_of_band);

void raise_densities(const Cluster& cluster, const Sight& sight, const WideLanes& lanes,
                     Cluster::PerItem<float>& densities) {
    HWY_DYNAMIC_DISPATCH(raise_densities)(cluster, sight, lanes, densities);
}

WideLanes find_out_of_band(const Cluster& cluster, const Cluster::PerItem<float>& densities,
                           Cluster::Band& common) {
    return HWY_DYNAMIC_DISPATCH(find_out_of_band)(cluster, densities, common);
}

} // namespace stillframe
#endif
