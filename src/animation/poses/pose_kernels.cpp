#include "animation/poses/pose_kernels.hpp"

#include "base/simd.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/poses/pose_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

using detail::block_lanes;
using detail::BlockRow;
using detail::MatrixPair;
using detail::Rig;
using detail::Track;
using detail::TrackBlock;
using V = Group;

constexpr auto d = group;
/// The matrices of a pair that one register has room for.
constexpr std::size_t sides = group_size / 4;

// Sampling

HWY_INLINE Mask<decltype(d)> driven_lanes(const TrackBlock& part, std::size_t lane) {
    constexpr RebindToUnsigned<decltype(d)> bits;
    alignas(32) static constexpr std::uint32_t lane_bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return RebindMask(d, TestBit(Set(bits, part.driven), Load(bits, lane_bits + lane)));
}

/// Calls `sample(column)` for each vector of columns. That returns a function from a component to
/// its values.
template <std::size_t Components, class Sample>
HWY_INLINE void drive(const Track& track, BlockRow* rows, const Sample& sample) {
    constexpr std::size_t block_rows = Components == 1 ? 1 : Rig::joint_rows;
    for (const TrackBlock part : track.blocks) {
        for (std::size_t lane = 0; lane < block_lanes; lane += group_size) {
            const auto driven = driven_lanes(part, lane);
            const auto component_of = sample(part.column + static_cast<std::ptrdiff_t>(lane));
            BlockRow* row = rows + part.block * block_rows;
            for (std::size_t i = 0; i < Components; ++i, ++row) {
                float* out = row->lanes.data() + lane;
                Store(IfThenElse(driven, component_of(i), Load(d, out)), d, out);
            }
        }
    }
}

template <std::size_t Components>
HWY_INLINE void sample_key(const Track& track, std::size_t key, BlockRow* rows) {
    const std::size_t width = track.width;
    const float* value = track.key(key) + track.value_row() * width;
    drive<Components>(track, rows, [&](std::ptrdiff_t column) HWY_ATTR {
        return [=](std::size_t i) HWY_ATTR { return LoadU(d, value + column + i * width); };
    });
}

/// sin(share × angle) / angle. Taylor's series is good to 3e-6 for the quarter turn that it needs.
HWY_INLINE V sine_weight(V share, V angle_squared) {
    const V x = angle_squared * (share * share);
    V sum = Set(d, 1.0F / 362880);
    sum = MulAdd(sum, x, Set(d, -1.0F / 5040));
    sum = MulAdd(sum, x, Set(d, 1.0F / 120));
    sum = MulAdd(sum, x, Set(d, -1.0F / 6));
    return MulAdd(sum, x * share, share);
}

template <std::size_t Components>
HWY_INLINE void sample_line(const Track& track, const KeyCursor& keys, BlockRow* rows) {
    const std::size_t width = track.width;
    const float* from = track.key(keys.key);
    const float* to = track.key(keys.key + 1);
    drive<Components>(track, rows, [&](std::ptrdiff_t column) HWY_ATTR {
        V of_from = Set(d, 1.0F - keys.share);
        V of_to = Set(d, keys.share);
        if constexpr (Components == 4) {
            const V angle_squared = LoadU(d, from + column + 4 * width);
            of_from = sine_weight(of_from, angle_squared);
            of_to = sine_weight(of_to, angle_squared);
        }
        return [=](std::size_t i) HWY_ATTR {
            return MulAdd(LoadU(d, from + column + i * width), of_from,
                          LoadU(d, to + column + i * width) * of_to);
        };
    });
}

template <std::size_t Components>
HWY_INLINE void sample_spline(const Track& track, const KeyCursor& keys, BlockRow* rows) {
    const float t = keys.share;
    const float u = 1.0F - t;
    const float seconds = track.times[keys.key + 1] - track.times[keys.key];
    const V of_from = Set(d, u * u * (1.0F + 2.0F * t));
    const V of_leaving = Set(d, seconds * t * u * u);
    const V of_arriving = Set(d, -seconds * t * t * u);
    const V of_to = Set(d, t * t * (1.0F + 2.0F * u));
    const std::size_t width = track.width;
    const std::size_t part = Components * width;
    // The value, its out-tangent, the next in-tangent and the next value follow one another.
    const float* from = track.key(keys.key) + part;
    drive<Components>(track, rows, [&](std::ptrdiff_t column) HWY_ATTR {
        return [=](std::size_t i) HWY_ATTR {
            const float* at = from + column + i * width;
            V sum = LoadU(d, at) * of_from;
            sum = MulAdd(LoadU(d, at + part), of_leaving, sum);
            sum = MulAdd(LoadU(d, at + 2 * part), of_arriving, sum);
            return MulAdd(LoadU(d, at + 3 * part), of_to, sum);
        };
    });
}

template <std::size_t Components>
HWY_INLINE void sample_track(const Track& track, const KeyCursor& keys, BlockRow* rows) {
    if (track.interpolation == Interpolation::Step || keys.share == 0.0F) {
        sample_key<Components>(track, keys.key, rows);
    } else if (track.interpolation == Interpolation::Linear) {
        sample_line<Components>(track, keys, rows);
    } else {
        sample_spline<Components>(track, keys, rows);
    }
}

// Local poses

HWY_INLINE V load(const BlockRow* rows, std::size_t row, std::size_t lane) {
    return Load(d, &rows[row].lanes[lane]);
}

HWY_INLINE Quad load_rotations(const BlockRow* block, std::size_t lane) {
    const BlockRow* x = block + Rig::rotation_row;
    return {load(x, 0, lane), load(x, 1, lane), load(x, 2, lane), load(x, 3, lane)};
}

/// Never zero, since a spline may pass through the zero quaternion.
HWY_INLINE V length_of(const Quad& q) {
    return Sqrt(Max(dot(q, q), Set(d, 1e-30F)));
}

HWY_INLINE void blend_rows(const BlockRow* from, const BlockRow* to, std::size_t first,
                           std::size_t count, V share, BlockRow* out) {
    for (std::size_t row = first; row < first + count; ++row) {
        for (std::size_t lane = 0; lane < block_lanes; lane += group_size) {
            const V start = load(from, row, lane);
            Store(MulAdd(load(to, row, lane) - start, share, start), d, &out[row].lanes[lane]);
        }
    }
}

HWY_INLINE Quad mixed(const Quad& a, const Quad& b, V share) {
    const V of_a = (Set(d, 1.0F) - share) / length_of(a);
    const V of_b = CopySign(share / length_of(b), dot(a, b));
    return {MulAdd(a.x, of_a, b.x * of_b), MulAdd(a.y, of_a, b.y * of_b),
            MulAdd(a.z, of_a, b.z * of_b), MulAdd(a.w, of_a, b.w * of_b)};
}

HWY_INLINE void store_rotations(const Quad& q, BlockRow* block, std::size_t lane) {
    BlockRow* x = block + Rig::rotation_row;
    Store(q.x, d, &x[0].lanes[lane]);
    Store(q.y, d, &x[1].lanes[lane]);
    Store(q.z, d, &x[2].lanes[lane]);
    Store(q.w, d, &x[3].lanes[lane]);
}

HWY_INLINE void blend_rotations(const BlockRow* from, const BlockRow* to, V share, BlockRow* out) {
    for (std::size_t lane = 0; lane < block_lanes; lane += group_size) {
        store_rotations(mixed(load_rotations(from, lane), load_rotations(to, lane), share), out,
                        lane);
    }
}

// Layers

/// `b` first, then `a`.
HWY_INLINE Quad turned(const Quad& a, const Quad& b) {
    return {MulAdd(a.w, b.x, MulAdd(a.x, b.w, MulSub(a.y, b.z, a.z * b.y))),
            MulAdd(a.w, b.y, MulAdd(a.y, b.w, MulSub(a.z, b.x, a.x * b.z))),
            MulAdd(a.w, b.z, MulAdd(a.z, b.w, MulSub(a.x, b.y, a.y * b.x))),
            MulSub(a.w, b.w, MulAdd(a.x, b.x, MulAdd(a.y, b.y, a.z * b.z)))};
}

/// Lanes with no share keep their numbers exactly, here and in `lay_rows`.
HWY_INLINE void lay_rotations(const LayerPose& layer, std::size_t first, std::size_t lane, V share,
                              BlockRow* pose) {
    const Quad beneath = load_rotations(pose + first, lane);
    Quad goal = load_rotations(layer.pose + first, lane);
    if (layer.start != nullptr) {
        const Quad start = load_rotations(layer.start + first, lane);
        goal = turned(beneath, turned({Neg(start.x), Neg(start.y), Neg(start.z), start.w}, goal));
    }
    const Quad q = mixed(beneath, goal, share);
    const auto counts = share > Zero(d);
    store_rotations({IfThenElse(counts, q.x, beneath.x), IfThenElse(counts, q.y, beneath.y),
                     IfThenElse(counts, q.z, beneath.z), IfThenElse(counts, q.w, beneath.w)},
                    pose + first, lane);
}

HWY_INLINE void lay_rows(const LayerPose& layer, std::size_t first, std::size_t count,
                         std::size_t lane, V share, BlockRow* pose) {
    const BlockRow* from = layer.start != nullptr ? layer.start : pose;
    for (std::size_t row = first; row < first + count; ++row) {
        const V way = load(layer.pose, row, lane) - load(from, row, lane);
        Store(MulAdd(IfThenElseZero(share > Zero(d), way), share, load(pose, row, lane)), d,
              &pose[row].lanes[lane]);
    }
}

// Matrices

/// Lanes `i` and `i + 4` of a block become the block's pair `i`.
HWY_INLINE void make_local_matrices(const BlockRow* rows, std::size_t lane, V factor,
                                    MatrixPair* pairs) {
    const Basis basis =
        basis_of(load_rotations(rows, lane), factor, load(rows, Rig::scale_row, lane),
                 load(rows, Rig::scale_row + 1, lane), load(rows, Rig::scale_row + 2, lane));
    for (std::size_t row = 0; row < 3; ++row) {
        const Quad joints = transposed({basis[row][0], basis[row][1], basis[row][2],
                                        load(rows, Rig::translation_row + row, lane)});
        const std::size_t at = row * MatrixPair::row_stride + lane;
        Store(joints.x, d, &pairs[0].floats[at]);
        Store(joints.y, d, &pairs[1].floats[at]);
        Store(joints.z, d, &pairs[2].floats[at]);
        Store(joints.w, d, &pairs[3].floats[at]);
    }
}

/// A register's worth of matrices, side by side.
struct Rows {
    V x, y, z;
};

HWY_INLINE Rows gather(const MatrixPair* pairs, const detail::Slot* slots) {
    const auto* floats = reinterpret_cast<const float*>(pairs);
    const auto row = [&](std::size_t index) HWY_ATTR {
        return side_by_side(d, 0, [&](std::size_t item) HWY_ATTR {
            return Load(block, floats + slots[item / 4] + index * MatrixPair::row_stride);
        });
    };
    return {row(0), row(1), row(2)};
}

HWY_INLINE V multiply_row(V outer, const Rows& inner) {
    alignas(32) static constexpr std::uint32_t only_w[] = {0, 0, 0, ~0U, 0, 0, 0, ~0U};
    const V translation = And(outer, BitCast(d, Load(RebindToUnsigned<decltype(d)>{}, only_w)));
    const V sum = MulAdd(Broadcast<0>(outer), inner.x, translation);
    return MulAdd(Broadcast<2>(outer), inner.z, MulAdd(Broadcast<1>(outer), inner.y, sum));
}

HWY_INLINE Rows multiply(const Rows& outer, const Rows& inner) {
    return {multiply_row(outer.x, inner), multiply_row(outer.y, inner),
            multiply_row(outer.z, inner)};
}

template <std::size_t Characters>
HWY_INLINE void take_steps(const Rig& rig, const MatrixPair* locals, MatrixPair* joints) {
    const std::size_t local_pairs = rig.local_pairs();
    const std::size_t joint_pairs = rig.joint_pairs();
    for (std::size_t i = 0; i < Characters; ++i) {
        put_matrix(joints + i * joint_pairs, Rig::identity_slot, {});
    }
    MatrixPair* out = joints;
    for (const detail::JointStep& step : rig.steps) {
        ++out;
        for (std::size_t i = 0; i < Characters; ++i) {
            for (std::size_t side = 0; side < 2; side += sides) {
                const Rows joint = multiply(gather(joints + i * joint_pairs, &step.parents[side]),
                                            gather(locals + i * local_pairs, &step.locals[side]));
                float* first = &out[i * joint_pairs].floats[4 * side];
                Store(joint.x, d, first);
                Store(joint.y, d, first + MatrixPair::row_stride);
                Store(joint.z, d, first + 2 * MatrixPair::row_stride);
            }
        }
    }
}

HWY_INLINE void multiply_pair(const MatrixPair* joints, const detail::Slot* slots,
                              const MatrixPair& factors, std::array<Matrix3x4*, 2> out) {
    for (std::size_t side = 0; side < 2; side += sides) {
        const float* factor = &factors.floats[4 * side];
        const Rows product = multiply(gather(joints, slots + side),
                                      {Load(d, factor), Load(d, factor + MatrixPair::row_stride),
                                       Load(d, factor + 2 * MatrixPair::row_stride)});
        const auto store = [&](V rows, std::size_t row) HWY_ATTR {
            store_apart(d, rows, 0,
                        [&](std::size_t item) { return &out[side + item / 4]->rows[row].x; });
        };
        store(product.x, 0);
        store(product.y, 1);
        store(product.z, 2);
    }
}

} // namespace

void sample_tracks(std::span<const Track> tracks, const KeyCursor& moment, BlockRow* pose,
                   const Rig& rig) {
    KeyCursor keys = moment;
    for (const Track& track : tracks) {
        keys.seek(track);
        if (track.property == Property::Rotation) {
            sample_track<4>(track, keys, pose + Rig::rotation_row);
        } else if (track.property == Property::MorphWeights) {
            sample_track<1>(track, keys, pose + rig.weight_row());
        } else {
            sample_track<3>(track, keys, pose + Rig::row_of(track.property));
        }
    }
}

void blend_poses(const Rig& rig, const BlockRow* from, const BlockRow* to, float share,
                 BlockRow* out) {
    const V shares = Set(d, share);
    const std::size_t weights = rig.weight_row();
    for (std::size_t row = 0; row < weights; row += Rig::joint_rows) {
        blend_rows(from + row, to + row, Rig::translation_row, 3, shares, out + row);
        blend_rotations(from + row, to + row, shares, out + row);
        blend_rows(from + row, to + row, Rig::scale_row, 3, shares, out + row);
    }
    blend_rows(from, to, weights, rig.rest.size() - weights, shares, out);
}

void blend_layer(const Rig& rig, const LayerPose& layer, BlockRow* pose) {
    for (const Track& track : layer.tracks) {
        const bool of_joints = track.property != Property::MorphWeights;
        for (const TrackBlock part : track.blocks) {
            const std::size_t first = part.block * Rig::joint_rows;
            for (std::size_t lane = 0; lane < block_lanes; lane += group_size) {
                V share = IfThenElseZero(driven_lanes(part, lane), Set(d, layer.weight));
                if (of_joints && layer.mask != nullptr) {
                    share = share * load(layer.mask, part.block, lane);
                }
                if (!of_joints) {
                    lay_rows(layer, rig.weight_row() + part.block, 1, lane, share, pose);
                } else if (track.property != Property::Rotation) {
                    lay_rows(layer, first + Rig::row_of(track.property), 3, lane, share, pose);
                } else if (!AllFalse(d, share > Zero(d))) {
                    lay_rotations(layer, first, lane, share, pose);
                }
            }
        }
    }
}

void make_locals(const Rig& rig, const BlockRow* pose, MatrixPair* locals) {
    const std::size_t blocks = rig.joint_blocks;
    for (std::size_t lane = 0; lane < block_lanes && blocks > 0; lane += group_size) {
        // A division takes long, so each is started a block ahead of its use.
        V next = twice_over_square(load_rotations(pose, lane));
        for (std::size_t i = 0; i < blocks; ++i) {
            const V factor = next;
            next = twice_over_square(
                load_rotations(pose + std::min(i + 1, blocks - 1) * Rig::joint_rows, lane));
            make_local_matrices(pose + i * Rig::joint_rows, lane, factor,
                                locals + i * (block_lanes / 2));
        }
    }
}

void compose_joints(const Rig& rig, std::size_t characters, const MatrixPair* locals,
                    MatrixPair* joints) {
    if (characters == composed_together) {
        take_steps<composed_together>(rig, locals, joints);
        return;
    }
    for (std::size_t i = 0; i < characters; ++i) {
        take_steps<1>(rig, locals + i * rig.local_pairs(), joints + i * rig.joint_pairs());
    }
}

void multiply_joints(const detail::JointProducts& products, const MatrixPair* joints,
                     Matrix3x4* out) {
    const detail::Slot* slots = products.joints.data();
    const MatrixPair* factors = products.factors.data();
    const std::size_t count = products.count;
    for (std::size_t pair = 0; pair < count / 2; ++pair) {
        multiply_pair(joints, slots + 2 * pair, factors[pair],
                      {out + 2 * pair, out + 2 * pair + 1});
    }
    if (count % 2 != 0) {
        // What lies past the last may be another task's.
        Matrix3x4 spare;
        multiply_pair(joints, slots + count - 1, factors[count / 2], {out + count - 1, &spare});
    }
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(sample_tracks);
HWY_EXPORT(blend_poses);
HWY_EXPORT(blend_layer);
HWY_EXPORT(make_locals);
HWY_EXPORT(compose_joints);
HWY_EXPORT(multiply_joints);

void sample_tracks(std::span<const detail::Track> tracks, const KeyCursor& moment,
                   detail::BlockRow* pose, const detail::Rig& rig) {
    HWY_DYNAMIC_DISPATCH(sample_tracks)(tracks, moment, pose, rig);
}

void blend_poses(const detail::Rig& rig, const detail::BlockRow* from, const detail::BlockRow* to,
                 float share, detail::BlockRow* out) {
    HWY_DYNAMIC_DISPATCH(blend_poses)(rig, from, to, share, out);
}

void blend_layer(const detail::Rig& rig, const LayerPose& layer, detail::BlockRow* pose) {
    HWY_DYNAMIC_DISPATCH(blend_layer)(rig, layer, pose);
}

void make_locals(const detail::Rig& rig, const detail::BlockRow* pose, detail::MatrixPair* locals) {
    HWY_DYNAMIC_DISPATCH(make_locals)(rig, pose, locals);
}

void compose_joints(const detail::Rig& rig, std::size_t characters,
                    const detail::MatrixPair* locals, detail::MatrixPair* joints) {
    HWY_DYNAMIC_DISPATCH(compose_joints)(rig, characters, locals, joints);
}

void multiply_joints(const detail::JointProducts& products, const detail::MatrixPair* joints,
                     Matrix3x4* out) {
    HWY_DYNAMIC_DISPATCH(multiply_joints)(products, joints, out);
}

} // namespace stillframe
#endif
