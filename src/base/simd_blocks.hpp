// Moves data between memory, where an item is a block of four floats, and registers, where it is a
// lane. Include it after <hwy/highway.h>: like that header, it is read once for each target.

#if defined(STILLFRAME_SIMD_BLOCKS) == defined(HWY_TARGET_TOGGLE)
#ifdef STILLFRAME_SIMD_BLOCKS
#undef STILLFRAME_SIMD_BLOCKS
#else
#define STILLFRAME_SIMD_BLOCKS
#endif

#include "base/simd.hpp"

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;

/// One item.
inline constexpr FixedTag<float, 4> block;
using Block = Vec<decltype(block)>;

/// One number of each item of a group. Past eight, the shuffles would cost more than they save.
inline constexpr CappedTag<float, 8> group;
inline constexpr std::size_t group_size = MaxLanes(group);
using Group = Vec<decltype(group)>;

/// The four numbers of as many items as a vector has lanes.
template <class V>
struct QuadOf {
    V x, y, z, w;
};
using Quad = QuadOf<Group>;

template <class V>
HWY_INLINE V dot(const QuadOf<V>& a, const QuadOf<V>& b) {
    return MulAdd(a.x, b.x, MulAdd(a.y, b.y, MulAdd(a.z, b.z, a.w * b.w)));
}

template <class D>
HWY_INLINE std::uint32_t bits_of(D d, Mask<D> mask) {
    std::array<std::uint8_t, 8> bytes{};
    StoreMaskBits(d, mask, bytes.data());
    return bytes[0] | bytes[1] << 8;
}

/// Within each 128 bits.
HWY_INLINE Quad transposed(const Quad& in) {
    constexpr Repartition<double, decltype(group)> pairs;
    const auto xy_low = BitCast(pairs, InterleaveLower(group, in.x, in.y));
    const auto xy_high = BitCast(pairs, InterleaveUpper(group, in.x, in.y));
    const auto zw_low = BitCast(pairs, InterleaveLower(group, in.z, in.w));
    const auto zw_high = BitCast(pairs, InterleaveUpper(group, in.z, in.w));
    return {BitCast(group, InterleaveLower(pairs, xy_low, zw_low)),
            BitCast(group, InterleaveUpper(pairs, xy_low, zw_low)),
            BitCast(group, InterleaveLower(pairs, xy_high, zw_high)),
            BitCast(group, InterleaveUpper(pairs, xy_high, zw_high))};
}

/// Item `i`, beside item `i + 4` if a group has one.
template <class D, class BlockOf>
HWY_INLINE Vec<D> side_by_side(D d, std::size_t i, const BlockOf& block_of) {
    if constexpr (MaxLanes(D{}) == 8) {
        return Combine(d, block_of(i + 4), block_of(i));
    } else {
        return block_of(i);
    }
}

template <class D, class PlaceOf>
HWY_INLINE void store_apart(D /*d*/, Vec<D> items, std::size_t i, const PlaceOf& place_of) {
    if constexpr (MaxLanes(D{}) == 8) {
        StoreU(LowerHalf(items), Half<D>{}, place_of(i));
        StoreU(UpperHalf(Half<D>{}, items), Half<D>{}, place_of(i + 4));
    } else {
        StoreU(items, D{}, place_of(i));
    }
}

/// Lane `i` comes from `block_of(i)`.
template <class BlockOf>
HWY_INLINE Quad gather_blocks(const BlockOf& block_of) {
    return transposed({side_by_side(group, 0, block_of), side_by_side(group, 1, block_of),
                       side_by_side(group, 2, block_of), side_by_side(group, 3, block_of)});
}

/// Lane `i` goes to the four floats at `place_of(i)`.
template <class PlaceOf>
HWY_INLINE void scatter_blocks(const Quad& quad, const PlaceOf& place_of) {
    const Quad items = transposed(quad);
    store_apart(group, items.x, 0, place_of);
    store_apart(group, items.y, 1, place_of);
    store_apart(group, items.z, 2, place_of);
    store_apart(group, items.w, 3, place_of);
}

/// Three doubles less an origin of four, rounded only then. It reads a fourth double, which need
/// not be one, and leaves nothing of use in its place.
template <class D = CappedTag<double, 4>>
HWY_INLINE Block rounded_offset(const double* position, const double* origin) {
    constexpr D d;
    constexpr Rebind<float, D> narrow;
    const auto part = [&](std::size_t first) HWY_ATTR {
        const auto wanted = IfThenElseZero(FirstN(d, 3 - first), LoadU(d, position + first));
        return DemoteTo(narrow, wanted - LoadU(d, origin + first));
    };
    if constexpr (MaxLanes(D{}) == 4) {
        return part(0);
    } else {
        return Combine(Twice<decltype(narrow)>{}, part(2), part(0));
    }
}

/// The rows of a basis.
template <class V>
using BasisOf = std::array<std::array<V, 3>, 3>;
using Basis = BasisOf<Group>;

/// Scale, then rotation. `twice` is two over the quaternion's squared length.
template <class V>
HWY_INLINE BasisOf<V> basis_of(const QuadOf<V>& q, V twice, V scale_x, V scale_y, V scale_z) {
    const V one = Set(DFromV<V>{}, 1.0F);
    const V x = q.x * twice;
    const V y = q.y * twice;
    const V z = q.z * twice;
    const V wx = q.w * x;
    const V wy = q.w * y;
    const V wz = q.w * z;
    const V but_x = NegMulAdd(q.x, x, one);
    const V but_z = NegMulAdd(q.z, z, one);
    return {{{NegMulAdd(q.y, y, but_z) * scale_x, MulSub(q.x, y, wz) * scale_y,
              MulAdd(q.x, z, wy) * scale_z},
             {MulAdd(q.x, y, wz) * scale_x, NegMulAdd(q.z, z, but_x) * scale_y,
              MulSub(q.y, z, wx) * scale_z},
             {MulSub(q.x, z, wy) * scale_x, MulAdd(q.y, z, wx) * scale_y,
              NegMulAdd(q.y, y, but_x) * scale_z}}};
}

template <class V>
HWY_INLINE V twice_over_square(const QuadOf<V>& q) {
    constexpr DFromV<V> d;
    return Set(d, 2.0F) / Max(dot(q, q), Set(d, 1e-30F));
}

/// A quaternion of no length gives no rotation.
template <class V>
HWY_INLINE BasisOf<V> basis_of(const QuadOf<V>& q, V scale_x, V scale_y, V scale_z) {
    return basis_of(q, twice_over_square(q), scale_x, scale_y, scale_z);
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
