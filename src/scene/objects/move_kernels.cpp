#include "scene/objects/move_kernels.hpp"

#include "base/find_then_use.hpp"
#include "base/prefetch.hpp"
#include "base/simd.hpp"

#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/objects/move_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

// A value is handled as two halves of eight words, which are also those of its placement:
//
//     Transform    x x  y y  z z  0  0         qx qy qz qw  sx sy sz  0
//     Affine       x x  y y  z z  m0 m1        m2 m3 m4 m5  m6 m7 m8  1
static_assert(sizeof(Transform) == 56 && offsetof(Transform, rotation) == 24);
static_assert(sizeof(Affine) == 64 && offsetof(Affine, linear) == 24);
static_assert(Placement::rotation_at == 2 && std::endian::native == std::endian::little);

template <class Value>
constexpr bool is_affine = std::is_same_v<Value, Affine>;
/// The word of a value at which its second half starts.
template <class Value>
constexpr std::size_t second_half = is_affine<Value> ? 8 : 6;

constexpr RebindToSigned<decltype(group)> words;
using Words = Vec<decltype(words)>;
using EightWords = std::array<std::int32_t, 8>;

constexpr std::size_t look_ahead = 64; ///< In moves, for prefetching.

HWY_INLINE Words words_at(const void* memory, std::size_t at) {
    return LoadU(words, static_cast<const std::int32_t*>(memory) + at);
}

HWY_INLINE bool all_current(std::span<const std::uint32_t> generations, const ObjectId* ids) {
    constexpr RebindToUnsigned<decltype(group)> numbers;
    Vec<decltype(numbers)> index, generation;
    LoadInterleaved2(numbers, &ids->index, index, generation);
    if (!AllTrue(numbers, index < Set(numbers, static_cast<std::uint32_t>(generations.size())))) {
        return false;
    }
    std::uint32_t wrong = 0;
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < group_size; ++i) {
        wrong |= generations[ids[i].index] ^ ids[i].generation;
    }
    return wrong == 0 && AllTrue(numbers, TestBit(generation, Set(numbers, 1)));
}

/// Whether every number of a group of values is well within the limits. Without their signs,
/// floats are ordered as their bits are, with NaN above infinity; and so are doubles, near enough,
/// by their upper words.
template <class Value>
HWY_INLINE bool all_amply_usable(const Value* values) {
    constexpr double ample = max_magnitude / 8;
    constexpr std::int32_t u = 0x7fffffff;
    constexpr std::int32_t m = is_affine<Value> ? u : 0;
    constexpr std::int32_t d = std::bit_cast<std::int64_t>(ample) >> 32;
    constexpr std::int32_t f = std::bit_cast<std::int32_t>(float(ample));
    static constexpr std::array<EightWords, 2> kept{
        {{0, u, 0, u, 0, u, m, m}, {u, u, u, u, u, u, u, 0}}};
    static constexpr std::array<EightWords, 2> limits{
        {{d, d, d, d, d, d, f, f}, {f, f, f, f, f, f, f, f}}};

    bool usable = true;
    for (std::size_t at = 0; at < 16; at += group_size) {
        const std::size_t from = at < 8 ? at : at - 8 + second_half<Value>;
        Words largest = Zero(words);
        for (const Value& value : std::span(values, group_size)) {
            largest = Max(largest, And(words_at(&value, from), words_at(&kept, at)));
        }
        usable &= AllTrue(words, largest < words_at(&limits, at));
    }
    if constexpr (!is_affine<Value>) {
        const Quad q = gather_blocks([&](std::size_t i)
                                         HWY_ATTR { return LoadU(block, &values[i].rotation.x); });
        usable &= AllTrue(group, dot(q, q) > Set(group, float(1.0 / (ample * ample))));
    }
    return usable;
}

HWY_INLINE Block stretch_in_last_lane(const Transform& transform) {
    // The block is qw sx sy sz, so its last lane meets all three scales.
    const Block scale = Abs(LoadU(block, &transform.rotation.w));
    return Max(scale, Max(Broadcast<1>(scale), Broadcast<2>(scale)));
}

HWY_INLINE Block stretch_in_last_lane(const Affine& affine) {
    const auto* numbers = reinterpret_cast<const float*>(&affine.linear);
    const Block first = LoadU(block, numbers);
    const Block next = LoadU(block, numbers + 4);
    const Block last = Set(block, numbers[8]);
    return Sqrt(MulAdd(last, last, SumOfLanes(block, MulAdd(first, first, next * next))));
}

template <Writing How, class Value>
HWY_INLINE void write_placement(const Value& value, Placement& placement) {
    constexpr std::int32_t m = is_affine<Value> ? -1 : 0;
    static constexpr std::array<EightWords, 2> kept{
        {{-1, -1, -1, -1, -1, -1, m, m}, {-1, -1, -1, -1, -1, -1, -1, 0}}};
    static constexpr std::array<EightWords, 2> added{{{}, {0, 0, 0, 0, 0, 0, 0, -m}}};
    HWY_UNROLL(4)
    for (std::size_t at = 0; at < 16; at += group_size) {
        const std::size_t from = at < 8 ? at : at - 8 + second_half<Value>;
        const Words some = OrAnd(words_at(&added, at), words_at(&value, from), words_at(&kept, at));
        auto* to = reinterpret_cast<std::int32_t*>(&placement) + at;
        How == Writing::Cached ? Store(some, words, to) : Stream(some, words, to);
    }
}

template <Writing How, class Value>
HWY_FLATTEN void write_all(ObjectStore& objects, const Moves<Value>& moves) {
    struct Target {
        Placement* placement;
        CullSphere* sphere;
        float radius;
    };
    const std::span ids = moves.ids;
    const Value* values = moves.values.data();
    const std::unique_ptr<Page>* pages = objects.pages().data();
    // Handles in no order would miss the cache on each page's sets, which only a fixed step needs.
    const auto places_of = [is_stepped = objects.step() > 0](Page& page,
                                                             std::uint32_t lane) -> Page::Places& {
        return is_stepped ? page.now(lane) : page.first;
    };
    const auto target_of = [=](std::size_t i) {
        Page& page = *pages[ids[i].index / page_capacity];
        const std::uint32_t lane = ids[i].index % page_capacity;
        Page::Places& places = places_of(page, lane);
        return Target{&places.placements[lane], &places.spheres[lane], page.radii[lane]};
    };
    find_then_use<4>(ids.size(), target_of, [&](std::size_t i, const Target& target) HWY_ATTR {
        static constexpr std::array<double, 4> origin{};
        const Block center = rounded_offset(&values[i].position.x, origin.data());
        const Block radius = stretch_in_last_lane(values[i]) * Set(block, target.radius);
        StoreU(IfThenElse(FirstN(block, 3), center, radius), block, &target.sphere->center.x);
        write_placement<How>(values[i], *target.placement);

        // Handles that are made together lie together, and share lines.
        constexpr std::size_t spheres_in_a_line = 64 / sizeof(CullSphere);
        if (How == Writing::PastTheCache && i + look_ahead < ids.size() &&
            (i % spheres_in_a_line == 0 ||
             ids[i + look_ahead].index != ids[i + look_ahead - 1].index + 1)) {
            Page& page = *pages[ids[i + look_ahead].index / page_capacity];
            const std::uint32_t lane = ids[i + look_ahead].index % page_capacity;
            prefetch(page.radii[lane], places_of(page, lane).spheres[lane]);
        }
    });
}

template <class Value>
HWY_INLINE bool check_all(const ObjectStore& objects, const Moves<Value>& moves) {
    const std::span generations = objects.generations();
    const auto [ids, values] = moves;
    std::size_t i = 0;
    while (i + group_size <= ids.size() && all_current(generations, &ids[i]) &&
           all_amply_usable(&values[i])) {
        i += group_size;
        if (i + look_ahead + group_size <= ids.size()) {
            prefetch_all(values.subspan(i + look_ahead).template first<group_size>());
        }
    }
    // What is left over, and all from the first group that was in doubt.
    for (; i < ids.size(); ++i) {
        if (!objects.contains(ids[i]) || !is_usable(values[i])) {
            return false;
        }
    }
    return true;
}

template <class Value>
HWY_INLINE void write_all(ObjectStore& objects, const Moves<Value>& moves, Writing writing) {
    if (writing == Writing::Cached) {
        write_all<Writing::Cached>(objects, moves);
    } else {
        write_all<Writing::PastTheCache>(objects, moves);
        hwy::FlushStream();
    }
}

} // namespace

stillframe::Lanes within_reach(const PerLane<CullSphere>& spheres,
                               const PerLane<std::uint32_t>& parents, std::uint32_t parent,
                               float reach) {
    constexpr RebindToUnsigned<decltype(group)> numbers;
    stillframe::Lanes within = 0;
    for (std::size_t first = 0; first < page_capacity; first += group_size) {
        const Quad some = gather_blocks(
            [&](std::size_t i) HWY_ATTR { return LoadU(block, &spheres[first + i].center.x); });
        const Group left = Set(group, reach) - some.w;
        const Group square = MulAdd(some.x, some.x, MulAdd(some.y, some.y, some.z * some.z));
        const auto is_child =
            RebindMask(group, LoadU(numbers, &parents[first]) == Set(numbers, parent));
        within |= stillframe::Lanes{bits_of(group, And(is_child, square < left * Abs(left)))}
                  << first;
    }
    return within;
}

bool check_transforms(const ObjectStore& objects, const Moves<Transform>& moves) {
    return check_all(objects, moves);
}

bool check_affines(const ObjectStore& objects, const Moves<Affine>& moves) {
    return check_all(objects, moves);
}

void write_transforms(ObjectStore& objects, const Moves<Transform>& moves, Writing writing) {
    write_all(objects, moves, writing);
}

void write_affines(ObjectStore& objects, const Moves<Affine>& moves, Writing writing) {
    write_all(objects, moves, writing);
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(within_reach);
HWY_EXPORT(check_transforms);
HWY_EXPORT(check_affines);
HWY_EXPORT(write_transforms);
HWY_EXPORT(write_affines);

Lanes within_reach(const PerLane<CullSphere>& spheres, const PerLane<std::uint32_t>& parents,
                   std::uint32_t parent, float reach) {
    return HWY_DYNAMIC_DISPATCH(within_reach)(spheres, parents, parent, reach);
}

bool are_valid(const ObjectStore& objects, const Moves<Transform>& moves) {
    return HWY_DYNAMIC_DISPATCH(check_transforms)(objects, moves);
}

bool are_valid(const ObjectStore& objects, const Moves<Affine>& moves) {
    return HWY_DYNAMIC_DISPATCH(check_affines)(objects, moves);
}

void write_moves(ObjectStore& objects, const Moves<Transform>& moves, Writing writing) {
    HWY_DYNAMIC_DISPATCH(write_transforms)(objects, moves, writing);
}

void write_moves(ObjectStore& objects, const Moves<Affine>& moves, Writing writing) {
    HWY_DYNAMIC_DISPATCH(write_affines)(objects, moves, writing);
}

} // namespace stillframe
#endif
