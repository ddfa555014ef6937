#include "scene/queries/reach_kernels.hpp"

#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/queries/reach_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {

stillframe::Lanes spheres_touching(const CullSphere* spheres, const Capsule& capsule) {
    constexpr CappedTag<float, 16> d;
    stillframe::Lanes missed = 0;
    for (std::size_t first = 0; first < page_capacity; first += MaxLanes(d)) {
        Vec<decltype(d)> x, y, z, radius;
        LoadInterleaved4(d, &spheres[first].center.x, x, y, z, radius);
        const auto size = Abs(x) + Abs(y) + (Abs(z) + radius);
        const auto within = MulAdd(size, Set(d, 0x1p-19F), radius + Set(d, capsule.radius));
        x -= Set(d, capsule.start.x);
        y -= Set(d, capsule.start.y);
        z -= Set(d, capsule.start.z);
        const auto along_x = Set(d, capsule.direction.x);
        const auto along_y = Set(d, capsule.direction.y);
        const auto along_z = Set(d, capsule.direction.z);
        const auto ahead = Min(Max(MulAdd(x, along_x, MulAdd(y, along_y, z * along_z)), Zero(d)),
                               Set(d, capsule.length));
        x = NegMulAdd(ahead, along_x, x);
        y = NegMulAdd(ahead, along_y, y);
        z = NegMulAdd(ahead, along_z, z);
        // NaN misses nothing.
        missed |= stillframe::Lanes{bits_of(d, MulAdd(x, x, MulAdd(y, y, z * z)) > within * within)}
                  << first;
    }
    return ~missed;
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(spheres_touching);

Capsule::Capsule(const Reach& reach, double sweep, const glm::dvec3& origin)
    : start(reach.origin - origin) {
    if (const double speed = glm::length(reach.direction); speed > 0.0) {
        direction = reach.direction / speed;
        length = static_cast<float>(sweep * speed);
    }
    const glm::dvec3 size = magnitudes(glm::dvec3(start));
    radius = static_cast<float>(reach.radius + (size.x + size.y + size.z + reach.radius) * 0x1p-19);
}

Lanes spheres_touching(const CullSphere* spheres, const Capsule& capsule) {
    return HWY_DYNAMIC_DISPATCH(spheres_touching)(spheres, capsule);
}

} // namespace stillframe
#endif
