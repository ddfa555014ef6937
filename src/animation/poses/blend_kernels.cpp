#include "animation/poses/blend_kernels.hpp"

#include <stillframe/base/ids.hpp>

#include "base/simd.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/poses/blend_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

using V = Group;
constexpr auto d = group;

/// A vector in each lane.
struct Triple {
    V x, y, z;
};

HWY_INLINE Triple scaled(const Triple& a, V factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}

HWY_INLINE Triple add_scaled(const Triple& sum, const Triple& a, V factor) {
    return {MulAdd(a.x, factor, sum.x), MulAdd(a.y, factor, sum.y), MulAdd(a.z, factor, sum.z)};
}

HWY_INLINE Triple difference(const Triple& a, const Triple& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HWY_INLINE V dot3(const Triple& a, const Triple& b) {
    return MulAdd(a.x, b.x, MulAdd(a.y, b.y, a.z * b.z));
}

HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
    return {MulSub(a.y, b.z, a.z * b.y), MulSub(a.z, b.x, a.x * b.z), MulSub(a.x, b.y, a.y * b.x)};
}

/// A matrix in each lane: its three axes, and then its origin.
using Columns = std::array<Triple, 4>;

template <class MatrixOf>
HWY_INLINE Columns gather_columns(const MatrixOf& matrix_of) {
    const auto row = [&](std::size_t index) HWY_ATTR {
        return gather_blocks([&](std::size_t lane)
                                 HWY_ATTR { return LoadU(block, &matrix_of(lane).rows[index].x); });
    };
    const Quad x = row(0);
    const Quad y = row(1);
    const Quad z = row(2);
    return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {x.w, y.w, z.w}}};
}

/// Lanes past the last matrix repeat it, here and in `store_columns`.
HWY_INLINE Columns load_columns(const Matrix3x4* matrices, std::size_t count) {
    return gather_columns(
        [&](std::size_t lane) -> const Matrix3x4& { return matrices[std::min(lane, count - 1)]; });
}

HWY_INLINE void store_columns(const Columns& m, Matrix3x4* matrices, std::size_t count) {
    const auto row = [&](std::size_t index, const Quad& numbers) HWY_ATTR {
        scatter_blocks(numbers, [&](std::size_t lane) {
            return &matrices[std::min(lane, count - 1)].rows[index].x;
        });
    };
    row(0, {m[0].x, m[1].x, m[2].x, m[3].x});
    row(1, {m[0].y, m[1].y, m[2].y, m[3].y});
    row(2, {m[0].z, m[1].z, m[2].z, m[3].z});
}

/// The rotation that follows one axis of a matrix and the next.
struct Frame {
    Triple x, y, z;
    Mask<decltype(d)> exists; ///< The two span a plane.
};

HWY_INLINE Frame frame_of(const Columns& m, std::size_t axis) {
    const auto squared_length = [](const Triple& a)
                                    HWY_ATTR { return Max(dot3(a, a), Set(d, 1e-36F)); };
    const Triple& second = m[(axis + 1) % 3];
    const V first_square = squared_length(m[axis]);
    const Triple x = scaled(m[axis], Set(d, 1.0F) / Sqrt(first_square));
    const Triple normal = cross(x, second);
    const V normal_square = squared_length(normal);
    const Triple z = scaled(normal, Set(d, 1.0F) / Sqrt(normal_square));
    const auto in_range = Min(first_square, normal_square) > Set(d, 1e-36F);
    return {x, cross(z, x), z, And(in_range, normal_square > dot3(second, second) * Set(d, 1e-6F))};
}

/// The shortest turn from one frame to another, as a unit quaternion.
HWY_INLINE Quad turn_between(const Frame& from, const Frame& to) {
    const auto image = [&](V x, V y, V z) HWY_ATTR {
        return add_scaled(add_scaled(scaled(to.x, x), to.y, y), to.z, z);
    };
    const Triple x = image(from.x.x, from.y.x, from.z.x);
    const Triple y = image(from.x.y, from.y.y, from.z.y);
    const Triple z = image(from.x.z, from.y.z, from.z.z);

    // Each candidate is the quaternion times one of its own components. The largest is the surest.
    const V one = Set(d, 1.0F);
    Quad q{y.z - z.y, z.x - x.z, x.y - y.x, one + x.x + y.y + z.z};
    const Quad by_x{one + x.x - y.y - z.z, x.y + y.x, x.z + z.x, q.x};
    const Quad by_y{by_x.y, one - x.x + y.y - z.z, y.z + z.y, q.y};
    const Quad by_z{by_x.z, by_y.z, one - x.x - y.y + z.z, q.z};
    V largest = q.w;
    const auto consider = [&](const Quad& other, V size) HWY_ATTR {
        const auto better = size > largest;
        largest = Max(size, largest);
        q = {IfThenElse(better, other.x, q.x), IfThenElse(better, other.y, q.y),
             IfThenElse(better, other.z, q.z), IfThenElse(better, other.w, q.w)};
    };
    consider(by_x, by_x.x);
    consider(by_y, by_y.y);
    consider(by_z, by_z.z);
    const V unit = CopySign(one / Sqrt(dot(q, q)), q.w);
    return {q.x * unit, q.y * unit, q.z * unit, q.w * unit};
}

/// A matrix that is scaled to a line or a point has no rotation, and so there is no turn.
HWY_INLINE Quad whole_turn(const Columns& from, const Columns& to) {
    Quad turn{Zero(d), Zero(d), Zero(d), Set(d, 1.0F)};
    auto wanted = FirstN(d, group_size);
    for (std::size_t axis = 0; axis < 3 && !AllFalse(d, wanted); ++axis) {
        const Frame first = frame_of(from, axis);
        const Frame second = frame_of(to, axis);
        const auto found = And(wanted, And(first.exists, second.exists));
        const Quad q = turn_between(first, second);
        turn = {IfThenElse(found, q.x, turn.x), IfThenElse(found, q.y, turn.y),
                IfThenElse(found, q.z, turn.z), IfThenElse(found, q.w, turn.w)};
        wanted = AndNot(found, wanted);
    }
    return turn;
}

/// sin(share × angle) / sin(angle), as a series in the angle's cosine, for up to a right angle.
class SineRatio {
public:
    explicit SineRatio(float share) {
        terms_[0] = share;
        for (std::size_t i = 1; i < terms_.size(); ++i) {
            const auto n = static_cast<float>(i);
            terms_[i] = terms_[i - 1] * ((n * n - share * share) * (1.0F / (n * (2 * n + 1))));
        }
    }
    HWY_INLINE V operator()(V cosine) const {
        const V x = Set(d, 1.0F) - cosine;
        // The odd and the even terms are summed apart, so that neither sum waits for the other.
        V even = Zero(d);
        V odd = Zero(d);
        for (std::size_t i = terms_.size(); i > 0; i -= 2) {
            even = MulAdd(even, x * x, Set(d, terms_[i - 2]));
            odd = MulAdd(odd, x * x, Set(d, terms_[i - 1]));
        }
        return MulAdd(odd, x, even);
    }

private:
    std::array<float, 14> terms_{};
};

struct Moment {
    float share;
    SineRatio of_start{1.0F - share};
    SineRatio of_end{share};
};

/// The turn from one matrix to another, stopped at a moment.
class Turn {
public:
    HWY_INLINE Turn(const Quad& whole, const Moment& moment)
        : share_(Set(d, moment.share)), whole_(whole), of_start_(moment.of_start(whole_.w)),
          of_end_(moment.of_end(whole_.w)),
          done_(part_way(of_end_, MulAdd(whole_.w, of_end_, of_start_), Set(d, 1.0F) - share_)),
          undone_(part_way(Neg(of_start_), undone_cosine(), share_)) {}

    /// Each end is turned to this moment before the two are mixed.
    [[nodiscard]] HWY_INLINE Triple carry(const Triple& from, const Triple& to) const {
        const auto row = [&](std::size_t i) HWY_ATTR {
            return dot3({done_[i][0], done_[i][1], done_[i][2]}, from) +
                   dot3({undone_[i][0], undone_[i][1], undone_[i][2]}, to);
        };
        return {row(0), row(1), row(2)};
    }

    /// The part of a displacement that a screw about the turn's axis has made by now. Along the
    /// axis that is its share. Across it, it is a shorter chord, at half the angle yet to go.
    [[nodiscard]] HWY_INLINE Triple screw(const Triple& displacement) const {
        const Triple axis{whole_.x, whole_.y, whole_.z};
        const V across = undone_cosine() * of_end_;
        const V along = dot3(axis, displacement) / Max(dot3(axis, axis), Set(d, 1e-12F));
        return add_scaled(add_scaled(scaled(displacement, across), cross(displacement, axis),
                                     of_start_ * of_end_),
                          axis, along * (share_ - across));
    }

private:
    /// A turn about the same axis, whose sine is that share of the whole turn's.
    [[nodiscard]] HWY_INLINE Basis part_way(V sine_share, V cosine, V scale) const {
        return basis_of(
            Quad{whole_.x * sine_share, whole_.y * sine_share, whole_.z * sine_share, cosine},
            Set(d, 2.0F), scale, scale, scale);
    }
    [[nodiscard]] HWY_INLINE V undone_cosine() const {
        return MulAdd(whole_.w, of_start_, of_end_);
    }

    V share_;
    Quad whole_;
    V of_start_;
    V of_end_;
    Basis done_;   ///< From the start to this moment, times the start's share.
    Basis undone_; ///< From the end back to it, times the end's.
};

HWY_INLINE Quad load_turns(const glm::quat* turns, std::size_t count) {
    return gather_blocks([&](std::size_t lane) HWY_ATTR {
        return LoadU(block, &turns[std::min(lane, count - 1)].x);
    });
}

/// From each joint's parent to the joint, at the moment.
HWY_INLINE Triple bones_of(const MatrixSteps& steps, std::span<const std::uint32_t> parents,
                           const Triple& start, const Triple& end, const Moment& moment) {
    static const Matrix3x4 identity;
    static const glm::quat no_turn{1.0F, 0.0F, 0.0F, 0.0F};
    const auto of_parent = [&]<class T>(const T* items, const T& of_root,
                                        std::size_t lane) -> const T& {
        const std::uint32_t parent = parents[std::min(lane, parents.size() - 1)];
        return parent == no_index ? of_root : items[parent];
    };
    const auto origins = [&](const Matrix3x4* joints) HWY_ATTR {
        return gather_columns([&](std::size_t lane) -> const Matrix3x4& {
            return of_parent(joints, identity, lane);
        })[3];
    };
    const Quad turns = gather_blocks([&](std::size_t lane) HWY_ATTR {
        return LoadU(block, &of_parent(steps.turns, no_turn, lane).x);
    });
    return Turn(turns, moment)
        .carry(difference(start, origins(steps.from)), difference(end, origins(steps.to)));
}

} // namespace

void find_turns(std::span<const Matrix3x4> from, const Matrix3x4* to, glm::quat* turns) {
    for (std::size_t first = 0; first < from.size(); first += group_size) {
        const std::size_t left = from.size() - first;
        scatter_blocks(
            whole_turn(load_columns(&from[first], left), load_columns(to + first, left)),
            [&](std::size_t lane) { return &turns[first + std::min(lane, left - 1)].x; });
    }
}

/// `origin_of(first, turn, start, end)` gives the last columns of the group that begins at `first`.
template <class OriginOf>
HWY_INLINE void blend_matrices(const MatrixSteps& steps, const Moment& moment,
                               std::span<Matrix3x4> out, const OriginOf& origin_of) {
    for (std::size_t first = 0; first < out.size(); first += group_size) {
        const std::size_t left = out.size() - first;
        const Turn turn(load_turns(steps.turns + first, left), moment);
        const Columns start = load_columns(steps.from + first, left);
        const Columns end = load_columns(steps.to + first, left);
        store_columns({turn.carry(start[0], end[0]), turn.carry(start[1], end[1]),
                       turn.carry(start[2], end[2]), origin_of(first, turn, start[3], end[3])},
                      &out[first], left);
    }
}

void blend_joints(const MatrixSteps& steps, std::span<const std::uint32_t> parents, float share,
                  Matrix3x4* out) {
    const Moment moment{share};
    blend_matrices(
        steps, moment, {out, parents.size()},
        [&](std::size_t first, const Turn& /*turn*/, const Triple& start, const Triple& end)
            HWY_ATTR { return bones_of(steps, parents.subspan(first), start, end, moment); });
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
        for (std::size_t row = 0; parents[joint] != no_index && row < 3; ++row) {
            out[joint].rows[row].w += out[parents[joint]].rows[row].w;
        }
    }
}

void blend_palette(const MatrixSteps& steps, float share, std::span<Matrix3x4> out) {
    blend_matrices(steps, Moment{share}, out,
                   [](std::size_t /*first*/, const Turn& turn, const Triple& start,
                      const Triple& end) HWY_ATTR {
                       return add_scaled(start, turn.screw(difference(end, start)), Set(d, 1.0F));
                   });
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(find_turns);
HWY_EXPORT(blend_joints);
HWY_EXPORT(blend_palette);

void find_turns(std::span<const Matrix3x4> from, const Matrix3x4* to, glm::quat* turns) {
    HWY_DYNAMIC_DISPATCH(find_turns)(from, to, turns);
}

void blend_joints(const MatrixSteps& steps, std::span<const std::uint32_t> parents, float share,
                  Matrix3x4* out) {
    HWY_DYNAMIC_DISPATCH(blend_joints)(steps, parents, share, out);
}

void blend_palette(const MatrixSteps& steps, float share, std::span<Matrix3x4> out) {
    HWY_DYNAMIC_DISPATCH(blend_palette)(steps, share, out);
}

} // namespace stillframe
#endif
