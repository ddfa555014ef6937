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
using stillframe::Lanes;

constexpr CappedTag<float, 16> wide;

HWY_INLINE std::uint32_t bits_of(Mask<decltype(wide)> mask) {
    std::array<std::uint8_t, 8> bytes{};
    StoreMaskBits(wide, mask, bytes.data());
    return bytes[0] | bytes[1] << 8;
}

/// One 128-bit block holds one row of one object's matrix, so a wider register takes two objects.
constexpr FixedTag<float, 4> one;
constexpr CappedTag<float, 8> both;
constexpr std::size_t objects_at_once = MaxLanes(both) / 4;
using Block = Vec<decltype(one)>;

template <class D>
HWY_INLINE Vec<D> side_by_side(D d, Block first, Block second) {
    if constexpr (MaxLanes(D{}) == 8) {
        return Combine(d, second, first);
    } else {
        return first;
    }
}

template <class D>
HWY_INLINE void store_apart(D /*d*/, Vec<D> rows, glm::vec4& first, glm::vec4& second) {
    if constexpr (MaxLanes(D{}) == 8) {
        StoreU(UpperHalf(Half<D>{}, rows), Half<D>{}, &second.x);
        StoreU(LowerHalf(rows), Half<D>{}, &first.x);
    } else {
        StoreU(rows, D{}, &first.x);
    }
}

/// The position less the origin, subtracted in doubles. The fourth lane means nothing.
template <class D = CappedTag<double, 4>>
HWY_INLINE Block offset_of(const Placement& placement, const glm::dvec4& origin) {
    constexpr D d;
    constexpr Rebind<float, D> narrow;
    const auto* position = reinterpret_cast<const double*>(&placement);
    const auto part = [&](std::size_t first) HWY_ATTR {
        // What follows the position is not a double, and must not reach the arithmetic.
        const auto wanted = IfThenElseZero(FirstN(d, 3 - first), LoadU(d, position + first));
        return DemoteTo(narrow, wanted - LoadU(d, &origin.x + first));
    };
    if constexpr (MaxLanes(D{}) == 4) {
        return part(0);
    } else {
        return Combine(Twice<decltype(narrow)>{}, part(2), part(0));
    }
}

/// With v = (x, y, z) and k = 2 / |q|², a rotation is k (v vᵀ + w [v]× + w² I) - I. Each row of
/// w [v]× + w² I is w times a signed shuffle of q.
HWY_INLINE void write_matrices(const Placement& a, const Placement& b, const glm::dvec4& origin,
                               Matrix3x4& of_a, Matrix3x4& of_b) {
    alignas(16) static constexpr float signs[3][4] = {{1, -1, 1, 0}, {1, 1, -1, 0}, {-1, 1, 1, 0}};
    alignas(16) static constexpr float unit[4][4] = {
        {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};

    const auto q = side_by_side(both, LoadU(one, a.numbers()), LoadU(one, b.numbers()));
    const auto scale = side_by_side(both, LoadU(one, a.numbers() + 4), LoadU(one, b.numbers() + 4));
    const auto offset = side_by_side(both, offset_of(a, origin), offset_of(b, origin));
    const auto pairs = MulAdd(q, q, Shuffle2301(q) * Shuffle2301(q));
    const auto kq = (q + q) / (pairs + Shuffle1032(pairs));
    const auto kw = Broadcast<3>(kq);
    const auto is_last = LoadDup128(both, unit[3]) != Zero(both);
    const auto write_row = [&](std::size_t row, auto k_axis, auto shuffled, auto moved) HWY_ATTR {
        const auto outer = MulSub(k_axis, q, LoadDup128(both, unit[row]));
        const auto basis = MulAdd(kw, shuffled * LoadDup128(both, signs[row]), outer) * scale;
        store_apart(both, IfThenElse(is_last, moved, basis), of_a.rows[row], of_b.rows[row]);
    };
    write_row(0, Broadcast<0>(kq), Shuffle0123(q), Broadcast<0>(offset));
    write_row(1, Broadcast<1>(kq), Shuffle1032(q), Broadcast<1>(offset));
    write_row(2, Broadcast<2>(kq), Shuffle2301(q), Broadcast<2>(offset));
}

} // namespace

Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes,
                std::uint32_t layers) {
    constexpr RebindToUnsigned<decltype(wide)> masks;
    const bool test_layers = (page.common_layers & layers) == 0;
    const Volume::Rounded& rounded = volume.rounded();

    Lanes kept = 0;
    for (std::size_t first = 0; first < page_capacity; first += MaxLanes(wide)) {
        const auto x = Load(wide, &page.x[first]);
        const auto y = Load(wide, &page.y[first]);
        const auto z = Load(wide, &page.z[first]);
        const auto radius = Load(wide, &page.radius[first]);

        auto deepest = Zero(wide);
        for (const std::uint32_t plane : EachLane(planes)) {
            auto distance = MulAdd(x, Set(wide, rounded.x[plane]), Set(wide, rounded.w[plane]));
            distance = MulAdd(y, Set(wide, rounded.y[plane]), distance);
            deepest = Min(deepest, MulAdd(z, Set(wide, rounded.z[plane]), distance));
        }
        const auto size = Abs(x) + Abs(y) + Abs(z) + radius;
        auto inside = Neg(deepest) <= MulAdd(size, Set(wide, rounding_allowance), radius);
        if (test_layers) {
            const auto shared = And(Load(masks, &page.layers[first]), Set(masks, layers));
            inside = AndNot(RebindMask(wide, shared == Zero(masks)), inside);
        }
        kept |= Lanes{bits_of(inside)} << first;
    }
    return kept;
}

BoxTest test_box(const SpatialIndex::Bounds& box, const Volume& volume) {
    const Volume::Rounded& rounded = volume.rounded();
    const glm::vec3 center = (box.min + box.max) * 0.5F;
    const glm::vec3 half = (box.max - box.min) * 0.5F;
    const glm::vec3 size = magnitudes(center) + half;
    const auto allowance = Set(wide, (size.x + size.y + size.z) * (2.0F * rounding_allowance));

    BoxTest test;
    for (std::size_t first = 0; first < volume.planes().size(); first += MaxLanes(wide)) {
        const auto x = LoadU(wide, &rounded.x[first]);
        const auto y = LoadU(wide, &rounded.y[first]);
        const auto z = LoadU(wide, &rounded.z[first]);
        auto distance = MulAdd(x, Set(wide, center.x), LoadU(wide, &rounded.w[first]));
        distance = MulAdd(y, Set(wide, center.y), MulAdd(z, Set(wide, center.z), distance));
        const auto reach = MulAdd(Abs(x), Set(wide, half.x),
                                  MulAdd(Abs(y), Set(wide, half.y), Abs(z) * Set(wide, half.z)));
        test.outside |= bits_of(distance + reach < Neg(allowance)) << first;
        test.cutting |= bits_of(distance < reach) << first;
    }
    return test;
}

void inverse_distances(const Page& page, const glm::vec3& eye, float nearer, float scale,
                       Page::PerLane<float>& out) {
    for (std::size_t first = 0; first < page_capacity; first += MaxLanes(wide)) {
        const auto x = Load(wide, &page.x[first]) - Set(wide, eye.x);
        const auto y = Load(wide, &page.y[first]) - Set(wide, eye.y);
        const auto z = Load(wide, &page.z[first]) - Set(wide, eye.z);
        const auto distance = Sqrt(MulAdd(x, x, MulAdd(y, y, z * z))) - Set(wide, nearer);
        StoreU(Set(wide, scale) / Max(distance, Set(wide, least_distance)), wide, &out[first]);
    }
}

void write_plain_instances(const Page& page, Lanes lanes, const glm::dvec3& origin,
                           const std::uint32_t* shape_keys, const InstanceCursor& cursor) {
    const glm::dvec4 from{origin, 0.0};
    Matrix3x4* transforms = cursor.transform;
    for (Lanes left = lanes; left != 0;) {
        const Placement& first = page.placements[std::countr_zero(left)];
        left &= left - 1;
        // One that is left over is paired with itself.
        const bool paired = objects_at_once == 2 && left != 0;
        const Placement& second = paired ? page.placements[std::countr_zero(left)] : first;
        left &= left - (paired ? 1 : 0);
        write_matrices(first, second, from, transforms[0], transforms[paired ? 1 : 0]);
        transforms += paired ? 2 : 1;
    }

    InstanceCursor out = cursor;
    for (const std::uint32_t lane : EachLane(lanes)) {
        const Placement& placement = page.placements[lane];
        const Record& record = page.records[lane];
        bool mirrored = placement.has_odd_scale();
        if (placement.is_affine()) {
            *out.transform = Matrix3x4::from(placement.affine(), origin);
            mirrored = is_mirrored(placement.basis());
        }
        ++out.transform;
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
HWY_EXPORT(test_box);
HWY_EXPORT(inverse_distances);
HWY_EXPORT(write_plain_instances);

Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes,
                std::uint32_t layers) {
    return HWY_DYNAMIC_DISPATCH(cull_page)(page, volume, planes, layers);
}

BoxTest test_box(const SpatialIndex::Bounds& box, const Volume& volume) {
    return HWY_DYNAMIC_DISPATCH(test_box)(box, volume);
}

void inverse_distances(const Page& page, const glm::vec3& eye, float nearer, float scale,
                       Page::PerLane<float>& out) {
    HWY_DYNAMIC_DISPATCH(inverse_distances)(page, eye, nearer, scale, out);
}

void write_plain_instances(const Page& page, Lanes lanes, const glm::dvec3& origin,
                           const std::uint32_t* shape_keys, const InstanceCursor& cursor) {
    HWY_DYNAMIC_DISPATCH(write_plain_instances)(page, lanes, origin, shape_keys, cursor);
}

} // namespace stillframe
#endif
