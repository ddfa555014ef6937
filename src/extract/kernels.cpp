#include "extract/kernels.hpp"

#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extract/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

using namespace hwy::HWY_NAMESPACE;

/// Writes the three rows of a rotation and scale, and leaves their fourth column to the caller.
///
/// With v = (x, y, z) and k = 2 / |q|², the rotation is k (v vᵀ + w [v]× + w² I) - I. Each row of
/// w [v]× + w² I is w times a signed shuffle of q.
HWY_INLINE void write_basis(const float* quaternion_and_scale, Matrix3x4& out) {
    constexpr FixedTag<float, 4> d;
    alignas(16) static constexpr float signs[3][4] = {{1, -1, 1, 0}, {1, 1, -1, 0}, {-1, 1, 1, 0}};
    alignas(16) static constexpr float identity[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

    const auto q = LoadU(d, quaternion_and_scale);
    const auto scale = LoadU(d, quaternion_and_scale + 4);
    const auto kq = (q + q) / SumOfLanes(d, q * q);
    const auto kw = Broadcast<3>(kq);
    const auto write_row = [&](std::size_t row, auto k_axis, auto shuffled) HWY_ATTR {
        const auto outer = MulSub(k_axis, q, Load(d, identity[row]));
        StoreU(MulAdd(kw, shuffled * Load(d, signs[row]), outer) * scale, d, &out.rows[row].x);
    };
    write_row(0, Broadcast<0>(kq), Shuffle0123(q));
    write_row(1, Broadcast<1>(kq), Shuffle1032(q));
    write_row(2, Broadcast<2>(kq), Shuffle2301(q));
}

} // namespace

stillframe::Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes,
                            std::uint32_t layers) {
    constexpr CappedTag<float, 16> d;
    constexpr RebindToUnsigned<decltype(d)> du;
    const bool test_layers = (page.common_layers & layers) == 0;

    stillframe::Lanes kept = 0;
    for (std::size_t first = 0; first < page.count; first += MaxLanes(d)) {
        const auto x = Load(d, &page.x[first]);
        const auto y = Load(d, &page.y[first]);
        const auto z = Load(d, &page.z[first]);
        const auto radius = Load(d, &page.radius[first]);

        auto deepest = Zero(d);
        for (const std::uint32_t index : EachLane(planes)) {
            const glm::vec4& plane = volume.rounded_plane(index);
            auto distance = MulAdd(x, Set(d, plane.x), Set(d, plane.w));
            distance = MulAdd(y, Set(d, plane.y), distance);
            deepest = Min(deepest, MulAdd(z, Set(d, plane.z), distance));
        }
        const auto size = Abs(x) + Abs(y) + Abs(z) + radius;
        auto inside = Neg(deepest) <= MulAdd(size, Set(d, rounding_allowance), radius);
        if (test_layers) {
            const auto shared = And(Load(du, &page.layers[first]), Set(du, layers));
            inside = AndNot(RebindMask(d, shared == Zero(du)), inside);
        }

        std::array<std::uint8_t, 8> bits{};
        StoreMaskBits(d, inside, bits.data());
        kept |= stillframe::Lanes(bits[0] | bits[1] << 8) << first;
    }
    return kept;
}

void write_plain_instances(const Page& page, stillframe::Lanes lanes, const glm::dvec3& origin,
                           const std::uint32_t* shape_keys, InstanceCursor out) {
    const glm::dvec3 from = origin;
    for (const std::uint32_t lane : EachLane(lanes)) {
        const Placement& placement = page.placements[lane];
        const Record& record = page.records[lane];
        Matrix3x4& matrix = *out.transform++;
        bool mirrored = false;
        if (placement.is_affine()) {
            const glm::mat3 basis = placement.basis();
            for (glm::length_t row = 0; row < 3; ++row) {
                matrix.rows[row] = {basis[0][row], basis[1][row], basis[2][row], 0.0F};
            }
            mirrored = is_mirrored(basis);
        } else {
            write_basis(placement.numbers(), matrix);
            const glm::vec3 scale = placement.scale();
            mirrored = scale.x * scale.y * scale.z < 0.0F;
        }
        for (glm::length_t row = 0; row < 3; ++row) {
            matrix.rows[row].w = static_cast<float>(placement.position()[row] - from[row]);
        }
        *out.instance++ = {
            .object = record.id, .user_data = record.user_data, .layers = page.layers[lane]};
        *out.bucket++ = Bucket::of(shape_keys[record.shape], mirrored);
    }
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(cull_page);
HWY_EXPORT(write_plain_instances);

Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes,
                std::uint32_t layers) {
    return HWY_DYNAMIC_DISPATCH(cull_page)(page, volume, planes, layers);
}

void write_plain_instances(const Page& page, Lanes lanes, const glm::dvec3& origin,
                           const std::uint32_t* shape_keys, InstanceCursor out) {
    HWY_DYNAMIC_DISPATCH(write_plain_instances)(page, lanes, origin, shape_keys, out);
}

} // namespace stillframe
#endif
