#include "extract/select/cull_kernels.hpp"

#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extract/select/cull_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

using stillframe::Lanes;

/// The spheres lie side by side, so wider registers than a group's cost no more shuffles.
constexpr CappedTag<float, 16> wide;
constexpr std::size_t wide_size = MaxLanes(wide);
using Wide = Vec<decltype(wide)>;
using Spheres = QuadOf<Wide>;

HWY_INLINE Spheres spheres_from(const CullSphere* first) {
    Wide x, y, z, radius;
    LoadInterleaved4(wide, &first->center.x, x, y, z, radius);
    return {x, y, z, radius};
}

HWY_INLINE Wide depth_behind(const glm::vec4& plane, const Spheres& spheres) {
    const Wide depth = MulAdd(spheres.x, Set(wide, plane.x), Set(wide, plane.w));
    return MulAdd(spheres.z, Set(wide, plane.z), MulAdd(spheres.y, Set(wide, plane.y), depth));
}

/// Which of them miss a volume, given how far inside it their centres are. NaN misses nothing.
HWY_INLINE Lanes missing(const Spheres& spheres, Wide depth) {
    const Wide size = Abs(spheres.x) + Abs(spheres.y) + (Abs(spheres.z) + spheres.w);
    return bits_of(wide, Neg(depth) > MulAdd(size, Set(wide, rounding_allowance), spheres.w));
}

} // namespace

Lanes cull_spheres(const CullSphere* spheres, Lanes wanted, const Planes& planes) {
    // Two registers' worth at a time share the cost of spreading each plane across one.
    Lanes outside = 0;
    for (std::size_t first = 0; first < page_capacity; first += 2 * wide_size) {
        if ((wanted >> first & (lane_bit(2 * wide_size) - 1)) == 0) {
            continue;
        }
        const Spheres some = spheres_from(spheres + first);
        const Spheres more = spheres_from(spheres + first + wide_size);
        Wide depth_of_some = Zero(wide);
        Wide depth_of_more = Zero(wide);
        for (const glm::vec4& plane : std::span(planes.equations.data(), planes.count)) {
            depth_of_some = Min(depth_of_some, depth_behind(plane, some));
            depth_of_more = Min(depth_of_more, depth_behind(plane, more));
        }
        outside |= (missing(some, depth_of_some) | missing(more, depth_of_more) << wide_size)
                   << first;
    }
    return wanted & ~outside;
}

/// The lanes mostly agree, so all are first treated as the first is, and the others put right.
const CullSphere* spheres_shown(const Page& page, Lanes wanted, Lanes blending, float share,
                                PerLane<CullSphere>& room) {
    const std::uint32_t first = *EachLane(wanted);
    const auto unlike_first = [&](Lanes set) { return has_lane(set, first) ? ~set : set; };
    const Lanes others = wanted & (unlike_first(page.flipped) | unlike_first(blending));
    const auto blend = [&](auto d, const CullSphere& from, const CullSphere& to,
                           CullSphere& out) HWY_ATTR {
        const auto start = LoadU(d, &from.center.x);
        StoreU(MulAdd(LoadU(d, &to.center.x) - start, Set(d, share), start), d, &out.center.x);
    };

    const PerLane<CullSphere>& now = page.now(first).spheres;
    if (has_lane(blending, first)) {
        const PerLane<CullSphere>& before = page.before(first).spheres;
        for (std::size_t lane = 0; lane < page_capacity; lane += group_size / 4) {
            blend(group, before[lane], now[lane], room[lane]);
        }
    } else if (others == 0) {
        return now.data();
    } else {
        room = now;
    }
    for (const std::uint32_t lane : EachLane(others & blending)) {
        blend(block, page.before(lane).spheres[lane], page.now(lane).spheres[lane], room[lane]);
    }
    for (const std::uint32_t lane : EachLane(others & ~blending)) {
        room[lane] = page.now(lane).spheres[lane];
    }
    return room.data();
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(cull_spheres);
HWY_EXPORT(spheres_shown);

Lanes cull_spheres(const CullSphere* spheres, Lanes wanted, const Planes& planes) {
    return HWY_DYNAMIC_DISPATCH(cull_spheres)(spheres, wanted, planes);
}

const CullSphere* spheres_shown(const Page& page, Lanes wanted, Lanes blending, float share,
                                PerLane<CullSphere>& room) {
    return HWY_DYNAMIC_DISPATCH(spheres_shown)(page, wanted, blending, share, room);
}

} // namespace stillframe
#endif
