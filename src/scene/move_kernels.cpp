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
using Half = std::array<std::int32_t, 8>;

constexpr std::size_t look_ahead = 64; ///< In moves, for prefetching.

constexpr std::int32_t all = -1;
constexpr std::int32_t unsigned_part = 0x7fffffff;

HWY_INLINE Words words_at(const void* memory, std::size_t at) {
    return LoadU(words, static_cast<const std::int32_t*>(memory) + at);
}

/// Whether a group of handles all name objects that move directly.
HWY_INLINE bool all_move_directly(std::span<const ObjectStore::Entry> entries,
                                  const ObjectId* ids) {
    using Entry = ObjectStore::Entry;
    static_assert(sizeof(Entry) == 16 && offsetof(Entry, node) == 8);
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
                                BitCast(numbers, node) == Set(numbers, no_index))) &&
           AllTrue(group, radius >= Set(group, Entry::off_center));
}

/// Whether every number of a group of transforms is well within the limits. Without their signs,
/// floats are ordered as their bits are, with NaN above infinity; and so are doubles, near enough,
/// by their upper words.
HWY_INLINE bool all_amply_usable(const Transform* transforms) {
    constexpr double ample = max_magnitude / 8;
    constexpr std::int32_t u = unsigned_part;
    constexpr Half upper_words{0, u, 0, u, 0, u, 0, 0};
    constexpr Half floats{u, u, u, u, u, u, u, 0};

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
    // The block that ends with the scale.
    const Block scale = Abs(LoadU(block, &transform.rotation.w));
    const Block stretch = Max(scale, Max(Broadcast<1>(scale), Broadcast<2>(scale)));
    return IfThenElse(FirstN(block, 3), rounded_offset(&transform.position.x, origin.data()),
                      stretch * Set(block, radius));
}

HWY_NOINLINE CullSphere off_center_sphere(const World& world, const Record& record,
                                          const Transform& transform) {
    return CullSphere::of(world.local_sphere(record), Placement(transform));
}

template <Writing How>
HWY_INLINE void write_placement(const Transform& transform, Placement& placement) {
    constexpr Half position{all, all, all, all, all, all, 0, 0};
    constexpr Half turn_and_scale{all, all, all, all, all, all, all, 0};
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
HWY_FLATTEN void write_all(const World& world, Moves moves) {
    struct Target {
        Page* page;
        std::uint32_t lane;
        float radius;
    };
    const ObjectStore::Entry* entries = world.objects.entries().data();
    const std::unique_ptr<Page>* pages = world.objects.pages().data();
    const auto target_of = [=](std::size_t i) {
        const ObjectStore::Entry& entry = entries[moves.ids[i].index];
        return Target{pages[entry.slot / page_capacity].get(), entry.slot % page_capacity,
                      entry.direct_radius};
    };
    const auto write = [=, &world](std::size_t i, Target target) HWY_ATTR {
        const auto [page, lane, radius] = target;
        const Transform& transform = moves.transforms[i];
        if (radius >= 0.0F) [[likely]] {
            StoreU(sphere_at(transform, radius), block, &page->spheres[lane].center.x);
        } else {
            page->spheres[lane] = off_center_sphere(world, page->records[lane], transform);
        }
        write_placement<How>(transform, page->placements[lane]);

        if (How == Writing::PastTheCache && i % 4 == 0 && i + look_ahead < moves.ids.size()) {
            const Target coming = target_of(i + look_ahead);
            prefetch(coming.page->spheres[coming.lane]);
        }
    };
    find_then_use<4>(moves.ids.size(), target_of, write);
}

} // namespace

bool are_valid_and_direct(const ObjectStore& objects, Moves moves) {
    const std::span entries = objects.entries();
    std::size_t i = 0;
    while (i + group_size <= moves.ids.size() && all_move_directly(entries, &moves.ids[i]) &&
           all_amply_usable(&moves.transforms[i])) {
        i += group_size;
        if (i + look_ahead + group_size <= moves.ids.size()) {
            prefetch_all(moves.transforms.subspan(i + look_ahead).first<group_size>());
        }
    }
    // What is left over, and all from the first group that was in doubt.
    for (; i < moves.ids.size(); ++i) {
        if (!objects.contains(moves.ids[i]) || !entries[moves.ids[i].index].moves_directly() ||
            !is_usable(moves.transforms[i])) {
            return false;
        }
    }
    return true;
}

void write_directly(const World& world, Moves moves, Writing writing) {
    if (writing == Writing::Cached) {
        write_all<Writing::Cached>(world, moves);
    } else {
        write_all<Writing::PastTheCache>(world, moves);
        hwy::FlushStream();
    }
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(are_valid_and_direct);
HWY_EXPORT(write_directly);

bool are_valid_and_direct(const ObjectStore& objects, Moves moves) {
    return HWY_DYNAMIC_DISPATCH(are_valid_and_direct)(objects, moves);
}

void write_directly(const World& world, Moves moves, Writing writing) {
    HWY_DYNAMIC_DISPATCH(write_directly)(world, moves, writing);
}

} // namespace stillframe
#endif
