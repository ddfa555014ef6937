#include "extract/kernels.hpp"

#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extract/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

using stillframe::Lanes;

constexpr CappedTag<float, 16> wide;

using Wide = Vec<decltype(wide)>;

struct Spheres {
    Wide x, y, z, radius;
};

HWY_INLINE Spheres load_spheres(const Page& page, std::size_t first) {
    Wide x, y, z, radius;
    LoadInterleaved4(wide, &page.spheres[first].center.x, x, y, z, radius);
    return {x, y, z, radius};
}

HWY_INLINE Wide distance_to(const Volume::Rounded& planes, std::size_t plane, const Spheres& some) {
    Wide distance = MulAdd(some.x, Set(wide, planes.x[plane]), Set(wide, planes.w[plane]));
    distance = MulAdd(some.y, Set(wide, planes.y[plane]), distance);
    return MulAdd(some.z, Set(wide, planes.z[plane]), distance);
}

/// Which of them reach a volume, given how far inside it their centres are.
HWY_INLINE Lanes reaching(const Spheres& some, Wide depth) {
    const Wide size = Abs(some.x) + Abs(some.y) + (Abs(some.z) + some.radius);
    return bits_of(wide, Neg(depth) <= MulAdd(size, Set(wide, rounding_allowance), some.radius));
}

/// An instance is a record with three of its words replaced.
HWY_INLINE void write_instance(const Record& record, Instance& out) {
    static_assert(sizeof(Instance) == 32 && sizeof(Record) == 32 &&
                  offsetof(Instance, user_data) == offsetof(Record, user_data) &&
                  offsetof(Instance, layers) == offsetof(Record, layers));
    static constexpr Instance kept{{~0U, ~0U}, ~std::uint64_t{0}, 0, 0, 0, ~0U};
    static constexpr Instance added{.object = {0, 0}};
    constexpr RebindToUnsigned<decltype(group)> words;
    for (std::size_t at = 0; at < 8; at += group_size) {
        const auto load = [&](const auto& from) HWY_ATTR {
            return LoadU(words, reinterpret_cast<const std::uint32_t*>(&from) + at);
        };
        StoreU(OrAnd(load(added), load(record), load(kept)), words,
               reinterpret_cast<std::uint32_t*>(&out) + at);
    }
}

using Placements = std::array<const Placement*, group_size>;

/// One of the four blocks of each placement.
HWY_INLINE Quad block_of_each(const Placements& placements, std::size_t number) {
    return gather_blocks([&](std::size_t i) HWY_ATTR {
        return LoadU(block, reinterpret_cast<const float*>(placements[i]) + 4 * number);
    });
}

HWY_INLINE Group determinant_of(const Basis& basis) {
    const auto& [a, b, c] = basis;
    return MulAdd(
        a[0], MulSub(b[1], c[2], b[2] * c[1]),
        MulAdd(a[1], MulSub(b[2], c[0], b[0] * c[2]), a[2] * MulSub(b[0], c[1], b[1] * c[0])));
}

struct Bases {
    Basis rows;
    Group handedness; ///< Negative where the basis mirrors.
};

HWY_INLINE Bases bases_of(const Placements& placements) {
    static_assert(Placement::rotation_at == 2 && Placement::scale_at == 6);
    const Quad middle = block_of_each(placements, 2);
    const Quad last = block_of_each(placements, 3);
    Basis basis = basis_of(middle, last.x, last.y, last.z);

    constexpr RebindToSigned<decltype(group)> flags;
    const auto is_affine = RebindMask(group, BitCast(flags, last.w) > Zero(flags));
    if (AllFalse(group, is_affine)) {
        return {basis, last.x * last.y * last.z};
    }
    const Quad first = block_of_each(placements, 1);
    const auto take = [&](std::size_t column, Group x, Group y, Group z) HWY_ATTR {
        basis[0][column] = IfThenElse(is_affine, x, basis[0][column]);
        basis[1][column] = IfThenElse(is_affine, y, basis[1][column]);
        basis[2][column] = IfThenElse(is_affine, z, basis[2][column]);
    };
    take(0, first.z, first.w, middle.x);
    take(1, middle.y, middle.z, middle.w);
    take(2, last.x, last.y, last.z);
    return {basis, determinant_of(basis)};
}

/// Writes the instances of one page, a group at a time.
class PlainWriter {
public:
    PlainWriter(const Page& page, Lanes lanes, const glm::dvec3& origin,
                const std::uint32_t* shape_keys, const InstanceCursor& out)
        : page_(page), left_(lanes), origin_(origin, 0.0), shape_keys_(shape_keys), out_(out) {}

    /// Takes `last + 1` more lanes. The last is repeated to fill the group.
    HWY_INLINE void write_through(std::size_t last) {
        const auto place = [last](std::size_t i) { return std::min(i, last); };
        Placements placements;
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < group_size; ++i) {
            const std::size_t lane = std::countr_zero(left_);
            if (const bool is_repeated = i >= last && last < group_size - 1; !is_repeated) {
                left_ &= left_ - 1;
            }
            placements[i] = &page_.placements[lane];
            write_instance(page_.records[lane], out_.instance[place(i)]);
            out_.bucket[place(i)] = Bucket::of(shape_keys_[page_.records[lane].shape], false);
        }

        const auto [basis, handedness] = bases_of(placements);
        const Quad offset = gather_blocks([&](std::size_t i) HWY_ATTR {
            return rounded_offset(&placements[i]->position().x, &origin_.x);
        });
        const auto write_row = [&](std::size_t row, const auto& axes, Group moved) HWY_ATTR {
            scatter_blocks({axes[0], axes[1], axes[2], moved},
                           [&](std::size_t i) { return &out_.transform[place(i)].rows[row].x; });
        };
        write_row(0, basis[0], offset.x);
        write_row(1, basis[1], offset.y);
        write_row(2, basis[2], offset.z);
        for (const std::uint32_t i : EachLane(bits_of(group, handedness < Zero(group)))) {
            out_.bucket[place(i)] = Bucket::of(out_.bucket[place(i)].key(), true);
        }
        out_ = out_.after(last + 1);
    }

private:
    const Page& page_;
    Lanes left_;
    glm::dvec4 origin_;
    const std::uint32_t* shape_keys_;
    InstanceCursor out_;
};

} // namespace

Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes) {
    const Volume::Rounded& rounded = volume.rounded();

    // Two vectors at a time share the cost of spreading each plane across a register.
    Lanes kept = 0;
    for (std::size_t first = 0; first < page_capacity; first += 2 * MaxLanes(wide)) {
        const Spheres some = load_spheres(page, first);
        const Spheres more = load_spheres(page, first + MaxLanes(wide));
        Wide depth_of_some = Zero(wide);
        Wide depth_of_more = Zero(wide);
        for (const std::uint32_t plane : EachLane(planes)) {
            depth_of_some = Min(depth_of_some, distance_to(rounded, plane, some));
            depth_of_more = Min(depth_of_more, distance_to(rounded, plane, more));
        }
        kept |= (reaching(some, depth_of_some) | reaching(more, depth_of_more) << MaxLanes(wide))
                << first;
    }
    return kept;
}

BoxTest test_box(const SpatialIndex::Bounds& box, const Volume& volume) {
    const Volume::Rounded& rounded = volume.rounded();
    Wide size = Zero(wide);
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        size += Max(Neg(Set(wide, box.min[axis])), Set(wide, box.max[axis]));
    }
    const Wide allowance = size * Set(wide, 2.0F * rounding_allowance);

    BoxTest test;
    const std::size_t count = std::min(volume.planes().size(), Volume::max_planes);
    for (std::size_t first = 0; first < count; first += MaxLanes(wide)) {
        // How far inside each plane the box's innermost and outermost corners are.
        Wide innermost = LoadU(wide, &rounded.w[first]);
        Wide outermost = innermost;
        const auto add = [&](const float* normals, float low, float high) HWY_ATTR {
            const Wide at_low = LoadU(wide, normals) * Set(wide, low);
            const Wide at_high = LoadU(wide, normals) * Set(wide, high);
            innermost += Max(at_low, at_high);
            outermost += Min(at_low, at_high);
        };
        add(&rounded.x[first], box.min.x, box.max.x);
        add(&rounded.y[first], box.min.y, box.max.y);
        add(&rounded.z[first], box.min.z, box.max.z);
        test.outside |= bits_of(wide, innermost < Neg(allowance)) << first;
        test.cutting |= bits_of(wide, outermost < Zero(wide)) << first;
    }
    return test;
}

void inverse_distances(const Page& page, const glm::vec3& eye, float nearer, float scale,
                       Page::PerLane<float>& out) {
    for (std::size_t first = 0; first < page_capacity; first += MaxLanes(wide)) {
        const Spheres spheres = load_spheres(page, first);
        const auto x = spheres.x - Set(wide, eye.x);
        const auto y = spheres.y - Set(wide, eye.y);
        const auto z = spheres.z - Set(wide, eye.z);
        const auto distance = Sqrt(MulAdd(x, x, MulAdd(y, y, z * z))) - Set(wide, nearer);
        StoreU(Set(wide, scale) / Max(distance, Set(wide, least_distance)), wide, &out[first]);
    }
}

HWY_FLATTEN void write_plain_instances(const Page& page, Lanes lanes, const glm::dvec3& origin,
                                       const std::uint32_t* shape_keys,
                                       const InstanceCursor& cursor) {
    PlainWriter writer(page, lanes, origin, shape_keys, cursor);
    std::size_t left = hwy::PopCount(lanes);
    for (; left >= group_size; left -= group_size) {
        writer.write_through(group_size - 1);
    }
    if (left > 0) {
        writer.write_through(left - 1);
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

Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes) {
    return HWY_DYNAMIC_DISPATCH(cull_page)(page, volume, planes);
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
