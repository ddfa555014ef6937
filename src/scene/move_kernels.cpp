#include "scene/move_kernels.hpp"

#include "base/find_then_use.hpp"
#include "base/prefetch.hpp"
#include "base/simd.hpp"
#include "scene/edit_checks.hpp"

#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/move_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

// A transform is handled as two halves of eight words, which are also those of its placement:
//
//     x x  y y  z z  0 0        qx qy qz qw  sx sy sz  0
static_assert(sizeof(Transform) == 56 && offsetof(Transform, rotation) == 24);
static_assert(Placement::rotation_at == 2 && std::endian::native == std::endian::little);

constexpr RebindToSigned<decltype(group)> words;
using Words = Vec<decltype(words)>;
using EightWords = std::array<std::int32_t, 8>;

constexpr std::size_t look_ahead = 64; ///< In moves, for prefetching.

constexpr std::int32_t all = -1;
constexpr std::int32_t unsigned_part = 0x7fffffff;

HWY_INLINE Words words_at(const void* memory, std::size_t at) {
    return LoadU(words, static_cast<const std::int32_t*>(memory) + at);
}

HWY_INLINE bool all_current(std::span<const ObjectStore::Entry> entries, const ObjectId* ids) {
    static_assert(sizeof(ObjectStore::Entry) == 16 && offsetof(ObjectStore::Entry, slot) == 4);
    constexpr RebindToUnsigned<decltype(group)> numbers;
    Vec<decltype(numbers)> index, generation;
    LoadInterleaved2(numbers, &ids->index, index, generation);
    if (!AllTrue(numbers, index < Set(numbers, static_cast<std::uint32_t>(entries.size())))) {
        return false;
    }
    const auto [current, slot, node, radius] = gather_blocks([&](std::size_t i) HWY_ATTR {
        return LoadU(block, reinterpret_cast<const float*>(&entries[ids[i].index]));
    });
    return AllTrue(numbers, And(BitCast(numbers, current) == generation,
                                BitCast(numbers, slot) != Set(numbers, no_index)));
}

/// Whether every number of a group of transforms is well within the limits. Without their signs,
/// floats are ordered as their bits are, with NaN above infinity; and so are doubles, near enough,
/// by their upper words.
HWY_INLINE bool all_amply_usable(const Transform* transforms) {
    constexpr double ample = max_magnitude / 8;
    constexpr std::int32_t u = unsigned_part;
    constexpr EightWords upper_words{0, u, 0, u, 0, u, 0, 0};
    constexpr EightWords floats{u, u, u, u, u, u, u, 0};

    Words largest_double = Zero(words);
    Words largest_float = Zero(words);
    for (const Transform& transform : std::span(transforms, group_size)) {
        for (std::size_t at = 0; at < 8; at += group_size) {
            largest_double = Max(
                largest_double, And(words_at(&transform.position, at), words_at(&upper_words, at)));
            largest_float =
                Max(largest_float, And(words_at(&transform.rotation, at), words_at(&floats, at)));
        }
    }
    const Quad q = gather_blocks([&](std::size_t i)
                                     HWY_ATTR { return LoadU(block, &transforms[i].rotation.x); });
    return AllTrue(words,
                   And(largest_double < Set(words, std::bit_cast<std::int64_t>(ample) >> 32),
                       largest_float < Set(words, std::bit_cast<std::int32_t>(float(ample))))) &&
           AllTrue(group, dot(q, q) > Set(group, float(1.0 / (ample * ample))));
}

HWY_INLINE Block sphere_at(const Transform& transform, float radius) {
    constexpr std::array<double, 4> origin{};
    // The block is qw sx sy sz, so its last lane meets all three scales.
    const Block scale = Abs(LoadU(block, &transform.rotation.w));
    const Block stretch = Max(scale, Max(Broadcast<1>(scale), Broadcast<2>(scale)));
    return IfThenElse(FirstN(block, 3), rounded_offset(&transform.position.x, origin.data()),
                      stretch * Set(block, radius));
}

HWY_INLINE Block cross(Block a, Block b) {
    constexpr std::array<std::int32_t, 4> order{1, 2, 0, 3};
    const auto yzx = [&](Block v) HWY_ATTR {
        return TableLookupLanes(v, SetTableIndices(block, order.data()));
    };
    return yzx(a * yzx(b) - yzx(a) * b);
}

HWY_INLINE Block sphere_at(const Transform& transform, const CullSphere& own) {
    const auto xyz = FirstN(block, 3);
    const Block scale = Shuffle0321(LoadU(block, &transform.rotation.w));
    const Block offset = IfThenElseZero(xyz, LoadU(block, &own.center.x) * scale);
    const Block q = LoadU(block, &transform.rotation.x);
    const Block across = cross(q, offset) * (Set(block, 2.0F) / SumOfLanes(block, q * q));
    const Block turned = MulAdd(Broadcast<3>(q), across, offset) + cross(q, across);
    const Block sphere = sphere_at(transform, own.radius) + IfThenElseZero(xyz, turned);

    constexpr CullSphere everywhere = CullSphere::everywhere();
    return AllTrue(block, IsFinite(sphere)) ? sphere : LoadU(block, &everywhere.center.x);
}

template <Writing How>
HWY_INLINE void write_placement(const Transform& transform, Placement& placement) {
    constexpr EightWords position{all, all, all, all, all, all, 0, 0};
    constexpr EightWords turn_and_scale{all, all, all, all, all, all, all, 0};
    const auto put = [&](Words value, std::size_t at) HWY_ATTR {
        auto* to = reinterpret_cast<std::int32_t*>(&placement) + at;
        How == Writing::Cached ? Store(value, words, to) : Stream(value, words, to);
    };
    for (std::size_t at = 0; at < 8; at += group_size) {
        put(And(words_at(&transform.position, at), words_at(&position, at)), at);
        put(And(words_at(&transform.rotation, at), words_at(&turn_and_scale, at)), 8 + at);
    }
}

template <Writing How>
HWY_FLATTEN bool write_all(ObjectStore& objects, const Moves& moves) {
    using Entry = ObjectStore::Entry;
    struct Target {
        Page* page;
        std::uint32_t lane;
        float radius;
    };
    const std::span ids = moves.ids;
    const Transform* transforms = moves.transforms.data();
    const Entry* entries = objects.entries().data();
    const std::unique_ptr<Page>* pages = objects.pages().data();
    const auto target_of = [=](std::size_t i) {
        const Entry& entry = entries[ids[i].index];
        return Target{pages[entry.slot / page_capacity].get(), entry.slot % page_capacity,
                      entry.node == no_index ? entry.own_radius : Entry::still};
    };
    bool wrote_all = true;
    const auto write = [&](std::size_t i, Target target) HWY_ATTR {
        const auto [page, lane, radius] = target;
        if (radius >= 0.0F) [[likely]] {
            StoreU(sphere_at(transforms[i], radius), block, &page->spheres[lane].center.x);
        } else if (radius == Entry::off_center) {
            const CullSphere& own = objects.off_center_sphere(ids[i].index);
            StoreU(sphere_at(transforms[i], own), block, &page->spheres[lane].center.x);
        } else {
            wrote_all = false;
            return;
        }
        write_placement<How>(transforms[i], page->placements[lane]);

        constexpr std::size_t spheres_in_a_line = 64 / sizeof(CullSphere);
        if (How == Writing::PastTheCache && i % spheres_in_a_line == 0 &&
            i + look_ahead < ids.size()) {
            const Target coming = target_of(i + look_ahead);
            prefetch(coming.page->spheres[coming.lane]);
        }
    };
    find_then_use<4>(ids.size(), target_of, write);
    return wrote_all;
}

} // namespace

bool are_valid(const ObjectStore& objects, const Moves& moves) {
    const std::span entries = objects.entries();
    const std::span ids = moves.ids;
    const std::span transforms = moves.transforms;
    std::size_t i = 0;
    while (i + group_size <= ids.size() && all_current(entries, &ids[i]) &&
           all_amply_usable(&transforms[i])) {
        i += group_size;
        if (i + look_ahead + group_size <= ids.size()) {
            prefetch_all(transforms.subspan(i + look_ahead).first<group_size>());
        }
    }
    // What is left over, and all from the first group that was in doubt.
    for (; i < ids.size(); ++i) {
        if (!objects.contains(ids[i]) || !is_usable(transforms[i])) {
            return false;
        }
    }
    return true;
}

bool write_directly(ObjectStore& objects, const Moves& moves, Writing writing) {
    if (writing == Writing::Cached) {
        return write_all<Writing::Cached>(objects, moves);
    }
    const bool wrote_all = write_all<Writing::PastTheCache>(objects, moves);
    hwy::FlushStream();
    return wrote_all;
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(are_valid);
HWY_EXPORT(write_directly);

bool are_valid(const ObjectStore& objects, const Moves& moves) {
    return HWY_DYNAMIC_DISPATCH(are_valid)(objects, moves);
}

bool write_directly(ObjectStore& objects, const Moves& moves, Writing writing) {
    return HWY_DYNAMIC_DISPATCH(write_directly)(objects, moves, writing);
}

} // namespace stillframe
#endif
