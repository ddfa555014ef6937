// Placements in registers: a group of them turned into bases at once, and then each one on its own.
// Include it after "base/simd_blocks.hpp": like that header, it is read once for each target.

#if defined(STILLFRAME_PLACEMENT_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef STILLFRAME_PLACEMENT_VECTORS
#undef STILLFRAME_PLACEMENT_VECTORS
#else
#define STILLFRAME_PLACEMENT_VECTORS
#endif

#include "scene/objects/page.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {

using Placements = const Placement* const*; ///< As many as a group has.

/// One of the four blocks of each placement.
HWY_INLINE Quad block_of_each(Placements placements, std::size_t number) {
    return gather_blocks([&](std::size_t i) HWY_ATTR {
        return LoadU(block, reinterpret_cast<const float*>(placements[i]) + 4 * number);
    });
}

/// Spherical interpolation by one share, for any angle, with no trigonometry. The weight
/// sin(tθ) / sin(θ) is a power series in cos(θ) - 1, whose terms fall by at least half.
class Slerp {
public:
    explicit Slerp(float share) : from_(terms_for(1.0F - share)), to_(terms_for(share)) {}

    /// The quaternions may have any length, and so has the result.
    [[nodiscard]] HWY_INLINE Quad operator()(const Quad& from, const Quad& to) const {
        const Group from_scale = Set(group, 1.0F) / Sqrt(dot(from, from));
        const Group to_scale = Set(group, 1.0F) / Sqrt(dot(to, to));
        const Group cosine = dot(from, to) * from_scale * to_scale;
        const Group x = Abs(cosine) - Set(group, 1.0F);
        const Group a = sum(from_, x) * from_scale;
        const Group b = CopySignToAbs(sum(to_, x) * to_scale, cosine);
        return {MulAdd(from.x, a, to.x * b), MulAdd(from.y, a, to.y * b),
                MulAdd(from.z, a, to.z * b), MulAdd(from.w, a, to.w * b)};
    }

private:
    using Terms = std::array<float, 18>;

    static Terms terms_for(float t) {
        Terms terms{t};
        for (std::size_t i = 1; i < terms.size(); ++i) {
            terms[i] = terms[i - 1] * (t * t - float(i * i)) / float(i * (2 * i + 1));
        }
        return terms;
    }

    static HWY_INLINE Group sum(const Terms& terms, Group x) {
        Group total = Zero(group);
        for (std::size_t i = terms.size(); i > 0; i -= 2) {
            total =
                MulAdd(total, x * x, MulAdd(Set(group, terms[i - 1]), x, Set(group, terms[i - 2])));
        }
        return total;
    }

    Terms from_;
    Terms to_;
};

HWY_INLINE Group column_dot(const Basis& m, std::size_t a, std::size_t b) {
    return MulAdd(m[0][a], m[0][b], MulAdd(m[1][a], m[1][b], m[2][a] * m[2][b]));
}

/// As `max_stretch` has it.
HWY_INLINE Group stretch_of(const Basis& m) {
    const Group xy = Abs(column_dot(m, 0, 1));
    const Group xz = Abs(column_dot(m, 0, 2));
    const Group yz = Abs(column_dot(m, 1, 2));
    return Sqrt(Max(column_dot(m, 0, 0) + xy + xz,
                    Max(column_dot(m, 1, 1) + xy + yz, column_dot(m, 2, 2) + xz + yz)));
}

/// The determinant, with two rows scaled to keep it within the range of a float.
HWY_INLINE Group handedness_of(const Basis& m, Group stretch) {
    const Group scale = Set(group, 1.0F) / Max(stretch, Set(group, 1e-30F));
    const auto minor = [&](std::size_t a, std::size_t b) HWY_ATTR {
        return MulSub(m[1][a] * scale, m[2][b], m[1][b] * scale * m[2][a]) * scale;
    };
    return MulAdd(m[0][0], minor(1, 2), MulAdd(m[0][1], minor(2, 0), m[0][2] * minor(0, 1)));
}

/// The bases of a group of placements.
struct Bases {
    Basis rows;
    Group stretch;    ///< No vector grows by more than this.
    Group handedness; ///< Negative where the basis mirrors.

    /// Carries them from their parents' spaces to the world.
    HWY_INLINE void carry(const std::array<const Space*, group_size>& parents) {
        const auto axis = [&](std::size_t number) HWY_ATTR {
            return gather_blocks(
                [&](std::size_t i) HWY_ATTR { return LoadU(block, &parents[i]->axes[number].x); });
        };
        const Quad x = axis(0);
        const Quad y = axis(1);
        const Quad z = axis(2);
        const auto row = [&](Group a, Group b, Group c) HWY_ATTR {
            const auto times = [&](std::size_t column) HWY_ATTR {
                return MulAdd(a, rows[0][column], MulAdd(b, rows[1][column], c * rows[2][column]));
            };
            return std::array{times(0), times(1), times(2)};
        };
        rows = {row(x.x, y.x, z.x), row(x.y, y.y, z.y), row(x.z, y.z, z.z)};
        stretch = stretch * x.w;
        handedness = handedness * y.w;
    }

    /// Where a sphere in each one's space lies, given where their pivots do.
    [[nodiscard]] HWY_INLINE Quad around(const CullSphere* spheres, const Quad& pivots) const {
        const Quad local = gather_blocks(
            [&](std::size_t i) HWY_ATTR { return LoadU(block, &spheres[i].center.x); });
        const auto along = [&](const auto& row, Group from) HWY_ATTR {
            return MulAdd(row[0], local.x, MulAdd(row[1], local.y, MulAdd(row[2], local.z, from)));
        };
        // An unbounded object with a scale of zero has NaN for a radius.
        const Group infinity = Set(group, std::numeric_limits<float>::infinity());
        const Group radius = local.w * stretch;
        return {along(rows[0], pivots.x), along(rows[1], pivots.y), along(rows[2], pivots.z),
                IfThenElse(radius < infinity, radius, infinity)};
    }
};

HWY_INLINE Bases bases_of(Placements placements) {
    static_assert(Placement::rotation_at == 2 && Placement::scale_at == 6);
    const Quad turns = block_of_each(placements, 2);
    const Quad scales = block_of_each(placements, 3);
    Group stretch = Max(Abs(scales.x), Max(Abs(scales.y), Abs(scales.z)));
    // A flat object keeps a sliver of depth, so that a renderer can tell its front from its back.
    const auto kept = [&, sliver = stretch * Set(group, 0x1p-40F)](Group scale)
                          HWY_ATTR { return IfThenElse(scale == Zero(group), sliver, scale); };
    const Quad scale{kept(scales.x), kept(scales.y), kept(scales.z), scales.w};
    Basis basis = basis_of(turns, scale.x, scale.y, scale.z);
    Group handedness = CopySign(Set(group, 1.0F), Xor(scale.x, Xor(scale.y, scale.z)));

    constexpr RebindToSigned<decltype(group)> flags;
    const auto is_affine = RebindMask(group, BitCast(flags, scales.w) > Zero(flags));
    if (!AllFalse(group, is_affine)) {
        const Quad first = block_of_each(placements, 1);
        const auto take = [&](std::size_t column, Group x, Group y, Group z) HWY_ATTR {
            basis[0][column] = IfThenElse(is_affine, x, basis[0][column]);
            basis[1][column] = IfThenElse(is_affine, y, basis[1][column]);
            basis[2][column] = IfThenElse(is_affine, z, basis[2][column]);
        };
        take(0, first.z, first.w, turns.x);
        take(1, turns.y, turns.z, turns.w);
        take(2, scales.x, scales.y, scales.z);
        stretch = IfThenElse(is_affine, stretch_of(basis), stretch);
        handedness = IfThenElse(is_affine, handedness_of(basis, stretch), handedness);
    }
    return {basis, stretch, handedness};
}

inline constexpr FixedTag<double, 2> pair;
using Pair = Vec<decltype(pair)>;

/// A position in doubles. The last of its four lanes is spare.
struct Point {
    Pair xy, z;

    [[nodiscard]] static HWY_INLINE Point at(const double* xyz) {
        return {LoadU(pair, xyz), Set(pair, xyz[2])};
    }
    [[nodiscard]] static HWY_INLINE Point from(Block floats) {
        constexpr Half<decltype(block)> half;
        return {PromoteTo(pair, LowerHalf(floats)), PromoteTo(pair, UpperHalf(half, floats))};
    }
    [[nodiscard]] HWY_INLINE Point minus(const Point& other) const {
        return {xy - other.xy, z - other.z};
    }
    [[nodiscard]] HWY_INLINE Point plus(const Point& direction, double times) const {
        return {MulAdd(direction.xy, Set(pair, times), xy),
                MulAdd(direction.z, Set(pair, times), z)};
    }
    HWY_INLINE void store(glm::dvec3& out) const {
        StoreU(xy, pair, &out.x);
        out.z = GetLane(z);
    }
};

/// From some space to the world. The last lane of each axis is spare.
struct Placed {
    Point position;
    Block x, y, z;
    bool mirrored;

    [[nodiscard]] HWY_INLINE Block turned(float a, float b, float c) const {
        return MulAdd(x, Set(block, a), MulAdd(y, Set(block, b), z * Set(block, c)));
    }
    /// The space of a part, whose offset may be kilometres long.
    [[nodiscard]] HWY_INLINE Placed inner(const Affine& offset, bool mirrors) const {
        const glm::mat3& m = offset.linear;
        return {position.plus(Point::from(x), offset.position.x)
                    .plus(Point::from(y), offset.position.y)
                    .plus(Point::from(z), offset.position.z),
                turned(m[0].x, m[0].y, m[0].z), turned(m[1].x, m[1].y, m[1].z),
                turned(m[2].x, m[2].y, m[2].z), mirrored != mirrors};
    }
    /// The space of a part on a joint.
    [[nodiscard]] HWY_INLINE Placed inner(const Matrix3x4& mount) const {
        const auto& [a, b, c] = mount.rows;
        return {position.plus(Point::from(turned(a.w, b.w, c.w)), 1.0), turned(a.x, b.x, c.x),
                turned(a.y, b.y, c.y), turned(a.z, b.z, c.z), mirrored != is_mirrored(mount)};
    }
};

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
