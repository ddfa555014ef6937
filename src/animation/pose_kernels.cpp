#include "animation/pose_kernels.hpp"

#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/pose_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

using detail::Rig;
using detail::Track;
using Floats = CappedTag<float, detail::widest_vector>;
using V = Vec<Floats>;

constexpr Floats d;
constexpr std::size_t lanes = MaxLanes(d);

void store_first(V value, std::size_t count, float* to) {
    StoreU(count >= lanes ? value : IfThenElse(FirstN(d, count), value, LoadU(d, to)), d, to);
}

/// sin(share × angle) / angle. Taylor's series is good to 3e-6 for the quarter turn that it needs.
V sine_weight(float share, V angle_squared) {
    const V x = angle_squared * Set(d, share * share);
    V sum = Set(d, 1.0F / 362880);
    sum = MulAdd(sum, x, Set(d, -1.0F / 5040));
    sum = MulAdd(sum, x, Set(d, 1.0F / 120));
    sum = MulAdd(sum, x, Set(d, -1.0F / 6));
    return MulAdd(sum, x, Set(d, 1.0F)) * Set(d, share);
}

void sample_line(const Track& track, KeySpan keys, float* out, std::size_t stride) {
    const std::size_t columns = track.targets.size();
    const std::size_t components = track.components();
    const bool slerp = track.is_slerp();
    const float* from = &track.values[track.index_of(keys.from, 0, 0)];
    const float* to = &track.values[track.index_of(keys.to, 0, 0)];
    for (std::size_t column = 0; column < columns; column += lanes) {
        V from_weight = Set(d, 1.0F - keys.share);
        V to_weight = Set(d, keys.share);
        if (slerp) {
            const V angle_squared = LoadU(d, from + 4 * columns + column);
            from_weight = sine_weight(1.0F - keys.share, angle_squared);
            to_weight = sine_weight(keys.share, angle_squared);
        }
        for (std::size_t row = 0; row < components; ++row) {
            const std::size_t at = row * columns + column;
            store_first(MulAdd(LoadU(d, from + at), from_weight, LoadU(d, to + at) * to_weight),
                        columns - column, out + row * stride + column);
        }
    }
}

void sample_spline(const Track& track, KeySpan keys, float* out, std::size_t stride) {
    const float t = keys.share;
    const float u = 1.0F - t;
    const float seconds = track.times[keys.to] - track.times[keys.from];
    const std::size_t columns = track.targets.size();
    const std::size_t components = track.components();
    for (std::size_t row = 0; row < components; ++row) {
        const float* from = &track.values[track.index_of(keys.from, components + row, 0)];
        const float* leaving = &track.values[track.index_of(keys.from, 2 * components + row, 0)];
        const float* arriving = &track.values[track.index_of(keys.to, row, 0)];
        const float* to = &track.values[track.index_of(keys.to, components + row, 0)];
        for (std::size_t column = 0; column < columns; column += lanes) {
            V sum = LoadU(d, from + column) * Set(d, u * u * (1.0F + 2.0F * t));
            sum = MulAdd(LoadU(d, leaving + column), Set(d, seconds * t * u * u), sum);
            sum = MulAdd(LoadU(d, arriving + column), Set(d, -seconds * t * t * u), sum);
            sum = MulAdd(LoadU(d, to + column), Set(d, t * t * (1.0F + 2.0F * u)), sum);
            store_first(sum, columns - column, out + row * stride + column);
        }
    }
}

using Quaternions = QuadOf<V>;

Quaternions load_rotations(const Rig& rig, const float* pose, std::size_t column) {
    const float* x = pose + Rig::rotation_row * rig.stride + column;
    return {LoadU(d, x), LoadU(d, x + rig.stride), LoadU(d, x + 2 * rig.stride),
            LoadU(d, x + 3 * rig.stride)};
}

/// Never zero, since a spline may pass through the zero quaternion.
V squared_length(const Quaternions& q) {
    return Max(dot(q, q), Set(d, 1e-30F));
}

void blend_floats(float* values, const float* others, std::size_t count, float share) {
    for (std::size_t i = 0; i < count; i += lanes) {
        const V value = LoadU(d, values + i);
        StoreU(MulAdd(LoadU(d, others + i) - value, Set(d, share), value), d, values + i);
    }
}

void blend_rotations(const Rig& rig, float* pose, const float* other, float share) {
    for (std::size_t column = 0; column < rig.stride; column += lanes) {
        const Quaternions a = load_rotations(rig, pose, column);
        const Quaternions b = load_rotations(rig, other, column);
        const V of_a = Set(d, 1.0F - share) / Sqrt(squared_length(a));
        const V of_b = CopySign(Set(d, share) / Sqrt(squared_length(b)), dot(a, b));
        float* x = pose + Rig::rotation_row * rig.stride + column;
        StoreU(MulAdd(a.x, of_a, b.x * of_b), d, x);
        StoreU(MulAdd(a.y, of_a, b.y * of_b), d, x + rig.stride);
        StoreU(MulAdd(a.z, of_a, b.z * of_b), d, x + 2 * rig.stride);
        StoreU(MulAdd(a.w, of_a, b.w * of_b), d, x + 3 * rig.stride);
    }
}

/// Leaves row r of joint j's local matrix in `rows[r * rig.stride + j]`.
void make_local_matrices(const Rig& rig, const float* pose, glm::vec4* rows) {
    const std::size_t stride = rig.stride;
    for (std::size_t column = 0; column < rig.parents.size(); column += lanes) {
        const auto load = [&](std::size_t row)
                              HWY_ATTR { return LoadU(d, pose + row * stride + column); };
        const BasisOf<V> basis = basis_of(load_rotations(rig, pose, column), load(Rig::scale_row),
                                          load(Rig::scale_row + 1), load(Rig::scale_row + 2));
        for (std::size_t row = 0; row < 3; ++row) {
            StoreInterleaved4(basis[row][0], basis[row][1], basis[row][2],
                              load(Rig::translation_row + row), d, &rows[row * stride + column].x);
        }
    }
}

/// out = outer × inner, with as many of the result's rows at once as a register holds. It may
/// write a fourth row.
HWY_INLINE void multiply(const JointMatrix& outer, const glm::vec4* inner, std::size_t inner_stride,
                         Matrix3x4* out) {
    alignas(16) static constexpr float last_row[4] = {0.0F, 0.0F, 0.0F, 1.0F};
    const V first = LoadDup128(d, &inner[0].x);
    const V second = LoadDup128(d, &inner[inner_stride].x);
    const V third = LoadDup128(d, &inner[2 * inner_stride].x);
    const V last = LoadDup128(d, last_row);
    for (std::size_t at = 0; at < 12; at += lanes) {
        const V row = Load(d, reinterpret_cast<const float*>(&outer) + at);
        V sum = MulAdd(Broadcast<0>(row), first, row * last);
        sum = MulAdd(Broadcast<1>(row), second, sum);
        StoreU(MulAdd(Broadcast<2>(row), third, sum), d, reinterpret_cast<float*>(out) + at);
    }
}

} // namespace

void sample_track(const Track& track, KeySpan keys, float* out, std::size_t stride) {
    if (track.interpolation == Interpolation::CubicSpline) {
        sample_spline(track, keys, out, stride);
    } else {
        sample_line(track, keys, out, stride);
    }
}

void blend_poses(const Rig& rig, float* pose, const float* other, float share) {
    const std::size_t scales = rig.start_of(Property::Scale);
    blend_floats(pose, other, rig.start_of(Property::Rotation), share);
    blend_rotations(rig, pose, other, share);
    blend_floats(pose + scales, other + scales, rig.rest.size() - scales, share);
}

void compose_joints(const Rig& rig, const float* pose, glm::vec4* rows, JointMatrix* joints) {
    make_local_matrices(rig, pose, rows);
    const JointMatrix identity;
    const std::span parents = rig.parents;
    const std::size_t stride = rig.stride;
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
        const std::uint32_t parent = parents[joint];
        multiply(parent == no_index ? identity : joints[parent], rows + joint, stride,
                 &joints[joint].matrix);
    }
}

void write_palette(const Skin& skin, const JointMatrix* joints, Matrix3x4* palette) {
    const std::span order = skin.joints;
    const Matrix3x4* inverse_binds = skin.inverse_binds.data();
    const std::size_t last = order.size() - 1;
    // Each entry's fourth row is overwritten by the next. The last one's would be another task's.
    for (std::size_t i = 0; i < last; ++i) {
        multiply(joints[order[i]], inverse_binds[i].rows.data(), 1, palette + i);
    }
    JointMatrix roomy;
    multiply(joints[order[last]], inverse_binds[last].rows.data(), 1, &roomy.matrix);
    palette[last] = roomy.matrix;
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(sample_track);
HWY_EXPORT(blend_poses);
HWY_EXPORT(compose_joints);
HWY_EXPORT(write_palette);

void sample_track(const detail::Track& track, KeySpan keys, float* out, std::size_t stride) {
    HWY_DYNAMIC_DISPATCH(sample_track)(track, keys, out, stride);
}

void blend_poses(const detail::Rig& rig, float* pose, const float* other, float share) {
    HWY_DYNAMIC_DISPATCH(blend_poses)(rig, pose, other, share);
}

void compose_joints(const detail::Rig& rig, const float* pose, glm::vec4* rows,
                    JointMatrix* joints) {
    HWY_DYNAMIC_DISPATCH(compose_joints)(rig, pose, rows, joints);
}

void write_palette(const Skin& skin, const JointMatrix* joints, Matrix3x4* palette) {
    HWY_DYNAMIC_DISPATCH(write_palette)(skin, joints, palette);
}

} // namespace stillframe
#endif
