#include "extract/instances/instance_kernels.hpp"

#include "base/prefetch.hpp"
#include "base/simd.hpp"
#include "extract/plan/volume.hpp"

#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extract/instances/instance_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"
#include "extract/instances/placement_vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

using stillframe::Lanes;

HWY_INLINE Instance instance_of(Item item, const Record& record, std::uint32_t part) {
    return {.object = {item.object, record.generation},
            .user_data = record.user_data,
            .part = part,
            .layers = record.layers};
}

/// The same for part zero, as two blocks of the record with some words replaced.
HWY_INLINE void write_bare_instance(std::uint32_t object, const Record& record, Instance& out) {
    static_assert(offsetof(Record, generation) == offsetof(ObjectId, generation) &&
                  offsetof(Record, user_data) == offsetof(Instance, user_data) &&
                  offsetof(Record, layers) == 28 && offsetof(Instance, layers) == 28);
    constexpr RebindToUnsigned<decltype(block)> words;
    static constexpr std::array<std::uint32_t, 4> unposed{0, no_index, no_index, 0};
    const auto* from = reinterpret_cast<const std::uint32_t*>(&record);
    auto* to = reinterpret_cast<std::uint32_t*>(&out);
    StoreU(IfThenElse(FirstN(words, 1), Set(words, object), LoadU(words, from)), words, to);
    StoreU(IfThenElse(FirstN(words, 3), LoadU(words, unposed.data()), LoadU(words, from + 4)),
           words, to + 4);
}

/// The length of the longest axis. Unlike a product of stretches, it is never too large.
HWY_INLINE float longest_axis_of(const Placed& placed) {
    const auto square = [](Block axis) HWY_ATTR {
        const Block each = axis * axis;
        return each + Broadcast<1>(each) + Broadcast<2>(each);
    };
    return GetLane(Sqrt(Max(square(placed.x), Max(square(placed.y), square(placed.z)))));
}

HWY_INLINE void store(const Placed& placed, const Record& record, InstancePlacement& out) {
    // Each axis spills into what follows it, which is written next.
    auto* linear = reinterpret_cast<float*>(&out.linear);
    placed.position.store(out.position);
    StoreU(placed.x, block, linear);
    StoreU(placed.y, block, linear + 3);
    StoreU(placed.z, block, linear + 6);
    out.continuity = record.continuity;
    out.pickable = record.pickable;
    out.receives_decals = record.receives_decals;
}

/// Writes an item's instances, given its object's place, which may be where the first of them goes.
/// `pose` is null for an object that has none.
HWY_INLINE void write_parts(const SceneObjects& scene, const Cluster& cluster, std::uint32_t lane,
                            const InstancePlacement& place, const PoseInFrame* pose) {
    const auto* linear = reinterpret_cast<const float*>(&place.linear);
    const Placed object{
        Point::at(&place.position.x), LoadU(block, linear), LoadU(block, linear + 3),
        IfThenElseZero(FirstN(block, 3), LoadU(block, linear + 6)), cluster.mirrored.has(lane)};
    const Item item = cluster.items[lane];
    const Record record = scene.record_of(item);
    const Shape& shape = scene.shapes[record.shape];
    const InstanceColumns out = cluster.columns.from(cluster.first[lane]);
    const std::uint32_t count = cluster.first[lane + 1] - cluster.first[lane];
    // What is not an item of its own comes last among the records.
    const std::uint32_t first = item.part != no_index ? item.part : shape.part_count - count;
    const PartRecord* parts = shape.records + first;
    const DrawKey* keys = shape.keys() + first;
    const bool has_levels = shape.has_levels;

    const Matrix3x4* joint = nullptr; // The last that has stood for a skin.
    bool joint_mirrors = false;
    for (std::uint32_t i = 0; i < count; ++i) {
        const PartRecord& part = parts[i];
        Instance instance = instance_of(item, record, part.part);
        Placed placed = object;
        if (pose != nullptr && part.mount != no_index) {
            placed = object.inner(pose->mounts[part.mount]);
        } else if (part.has_offset) {
            placed = object.inner(part.offset, part.mirrors);
        } else if (pose != nullptr && part.skin_start != no_index &&
                   pose->first_joint != no_index) {
            instance.palette = pose->first_joint + part.skin_start;
            // A skeleton under a mirrored node turns its skin inside out.
            const Matrix3x4* leading =
                &pose->palettes[instance.palette + scene.batches.level(keys[i]).leading_joint];
            joint_mirrors =
                std::exchange(joint, leading) == leading ? joint_mirrors : is_mirrored(*joint);
            placed.mirrored ^= joint_mirrors;
        }
        if (pose != nullptr && part.first_weight != no_index && pose->first_weight != no_index) {
            instance.morph_weights = pose->first_weight + part.first_weight;
        }
        if (has_levels) {
            out.diameters[i] =
                scene.batches.level(keys[i]).diameter * record.lod_bias *
                longest_axis_of(instance.palette != no_index ? placed.inner(*joint) : placed);
        }
        out.instances[i] = instance;
        out.keys[i] = keys[i] + (placed.mirrored ? 1 : 0);
        store(placed, record, out.placements[i]);
    }
}

void write_optional_columns(const SceneObjects& scene, const Cluster& cluster, std::uint32_t first,
                            std::uint32_t end) {
    for (const Column column : all_columns) {
        glm::vec4* values = cluster.columns.optional[column];
        for (std::uint32_t item = first; values != nullptr && item < end; ++item) {
            const auto [page, lane] = scene.objects.slot(cluster.items[item].object);
            std::fill(values + cluster.first[item], values + cluster.first[item + 1],
                      page.value(column, lane));
        }
    }
}

/// Places a cluster's items. It makes several short passes, in each of which the processor can work
/// on many items at once, and writes by lane until the last, so that no store waits for a look-up.
class Placer {
public:
    Placer(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster,
           InstancePlacement* out)
        : scene_(scene), spaces_(spaces), cluster_(cluster), out_(out), count_(cluster.count) {}

    HWY_INLINE void place() {
        find_objects();
        read_records();
        write_placements();
        if (!cluster_.is_posed) {
            make_way_for_parts();
        }
        finish_items();
    }

private:
    static_assert(group_size <= InstanceColumns::padding);

    static constexpr std::size_t fetched_ahead = 32;

    /// With room to repeat the last item, which fills up the last group and what is fetched ahead.
    template <class T>
    using PerItem = std::array<T, Cluster::capacity + fetched_ahead>;

    /// Room for a placement, which costs nothing until it is used.
    union alignas(64) Shown {
        Shown() {} // NOLINT(modernize-use-equals-default): that would be deleted.
        Placement placement;
    };

    template <class T>
    HWY_INLINE void repeat_last(PerItem<T>& values) const {
        std::fill_n(&values[count_], fetched_ahead, values[count_ - 1]);
    }

    [[nodiscard]] static HWY_INLINE Lanes group_of(const WideLanes& set, std::size_t first) {
        return set.words[first / 64] >> first % 64 & (lane_bit(group_size) - 1);
    }

    HWY_INLINE void find_objects() {
        const std::unique_ptr<Page>* pages = scene_.objects.pages().data();
        const Item* items = cluster_.items.data();
        const StepBlend blend = scene_.blend;
        cluster_.visible = cluster_.casters = WideLanes::below(cluster_.count);
        for (std::size_t i = 0, count = count_; i < count;) {
            const std::uint32_t number = items[i].object / page_capacity;
            const Page& page = *pages[number];
            const Lanes blending = blend.share < 1.0F ? page.blending(blend.step) : 0;
            const Lanes unusual =
                ~(page.visible & page.casters) | page.children | page.flipped | blending;
            for (std::size_t lane = items[i].object % page_capacity; lane < page_capacity;
                 lane = ++i < count ? items[i].object - number * page_capacity : page_capacity) {
                current_[i] = &page.first.placements[lane];
                records_[i] = &page.records[lane];
                if (has_lane(unusual, static_cast<std::uint32_t>(lane))) [[unlikely]] {
                    look_closer(static_cast<std::uint32_t>(i), page, blending);
                }
            }
        }
        repeat_last(current_);
        repeat_last(records_);
        for (std::size_t i = 0; i < fetched_ahead; ++i) {
            prefetch(*records_[i]);
        }
        for (std::size_t first = 0; first < fetched_ahead; first += group_size) {
            fetch_group(first);
        }
    }

    HWY_INLINE void look_closer(std::uint32_t i, const Page& page, Lanes blending) {
        const std::uint32_t lane = cluster_.items[i].object % page_capacity;
        current_[i] = &page.current(lane);
        if (!has_lane(page.visible & page.casters, lane)) {
            cluster_.visible.set(i, has_lane(page.visible, lane));
            cluster_.casters.set(i, has_lane(page.casters, lane));
        }
        if (has_lane(page.children, lane)) {
            children_.add(i);
            parents_[i] = &spaces_.around_child(page, lane);
        }
        if (has_lane(blending, lane)) {
            blending_.add(i);
            previous_[i] = &page.previous(lane);
        }
    }

    /// It takes every rigid item to be bare, and notes those that must be put right.
    HWY_INLINE void read_records() {
        const ShapeSummary* summaries = scene_.shapes.summaries().data();
        const Item* items = cluster_.items.data();
        DrawKey* keys = cluster_.columns.keys;
        Instance* instances = cluster_.columns.instances;
        const bool is_posed = cluster_.is_posed;
        std::uint32_t common_layers = ~0U;
        std::uint32_t used_layers = 0;
        for (std::size_t i = 0, count = count_; i < count; ++i) {
            const Record& record = *records_[i];
            const ShapeSummary& summary = summaries[record.shape];
            const DrawKey key = summary.bare_key;
            prefetch(*records_[i + fetched_ahead]);
            common_layers &= record.layers;
            used_layers |= record.layers;
            placement_ends_[i] = record.end_of_placement();
            spheres_[i] = summary.sphere;
            if (!is_posed) {
                keys[i] = key;
                write_bare_instance(items[i].object, record, instances[i]);
            }
            if (is_posed || key == no_index) [[unlikely]] {
                unfinished_.add(static_cast<std::uint32_t>(i));
            }
        }
        cluster_.common_layers = common_layers;
        cluster_.used_layers = used_layers;
        unfinished_.for_each([&](std::uint32_t i) {
            const Record& record = *records_[i];
            spheres_[i] =
                local_sphere_of(items[i], record, scene_.shapes[record.shape], scene_.poses);
        });
        repeat_last(placement_ends_);
        repeat_last(spheres_);
    }

    HWY_INLINE void fetch_group(std::size_t first) const {
        if (first >= count_) {
            return;
        }
        HWY_UNROLL(8)
        for (std::size_t i = first; i < first + group_size; ++i) {
            prefetch(*current_[i], out_[i]);
        }
        for (const std::uint32_t i : EachLane(group_of(blending_, first))) {
            prefetch(*previous_[first + i]);
        }
    }

    /// Works out the placements of a group that are not shown as they were given.
    HWY_INLINE void show_group(std::size_t first) {
        if (const Lanes blending = group_of(blending_, first); blending != 0) {
            blend_group(first, blending);
        }
        for (const std::uint32_t i : EachLane(group_of(children_, first))) {
            carry_position(first + i);
        }
    }

    HWY_INLINE void blend_group(std::size_t first, Lanes lanes) {
        const float share = scene_.blend.share;
        const Slerp& slerp = slerp_ ? *slerp_ : slerp_.emplace(share);
        for (const std::uint32_t i : EachLane(~lanes & (lane_bit(group_size) - 1))) {
            previous_[first + i] = current_[first + i];
        }
        const Placements previous = &previous_[first];
        const Placements current = &current_[first];
        const auto write_block = [&](std::size_t number, const Quad& words) HWY_ATTR {
            scatter_blocks(words, [&](std::size_t i) {
                return reinterpret_cast<float*>(&shown_[first + i]) + 4 * number;
            });
        };
        const auto mixed = [&](Group a, Group b)
                               HWY_ATTR { return MulAdd(b - a, Set(group, share), a); };
        const Quad from = block_of_each(previous, 3);
        const Quad to = block_of_each(current, 3);
        write_block(2, slerp(block_of_each(previous, 2), block_of_each(current, 2)));
        write_block(3,
                    {mixed(from.x, to.x), mixed(from.y, to.y), mixed(from.z, to.z), Zero(group)});
        for (const std::uint32_t i : EachLane(lanes)) {
            Placement& shown = shown_[first + i].placement;
            if (previous[i]->is_affine() || current[i]->is_affine()) [[unlikely]] {
                shown = blend_placements(*previous[i], *current[i], share);
            } else {
                const Point start = Point::at(&previous[i]->position().x);
                const Point position =
                    start.plus(Point::at(&current[i]->position().x).minus(start), share);
                StoreU(position.xy, pair, reinterpret_cast<double*>(&shown));
                StoreU(position.z, pair, reinterpret_cast<double*>(&shown) + 2);
            }
            current_[first + i] = &shown;
        }
    }

    /// Its basis stays in its parent's space, and is carried with those of its group.
    HWY_INLINE void carry_position(std::size_t i) {
        const auto column = [&](glm::length_t number)
                                HWY_ATTR { return Point::at(&parents_[i]->to_world[number].x); };
        const glm::dvec3& local = current_[i]->position();
        const Point position =
            column(3).plus(column(0), local.x).plus(column(1), local.y).plus(column(2), local.z);
        shown_[i].placement = *current_[i];
        position.store(*reinterpret_cast<glm::dvec3*>(&shown_[i]));
        current_[i] = &shown_[i].placement;
    }

    HWY_INLINE void write_placements() {
        const glm::dvec4 origin{cluster_.origin, 0.0};
        const Group infinity = Set(group, std::numeric_limits<float>::infinity());
        Quad least{infinity, infinity, infinity, infinity};
        Quad most{Neg(infinity), Neg(infinity), Neg(infinity), infinity};
        WideLanes mirrored;
        const bool shows_others = !(blending_ | children_).empty();
        if (shows_others) {
            show_group(0);
        }
        for (std::size_t first = 0; first < count_; first += group_size) {
            fetch_group(first + fetched_ahead);
            if (shows_others && first + group_size < count_) {
                show_group(first + group_size);
            }
            const Placements current = &current_[first];
            Bases bases = bases_of(current);
            if (const Lanes children = group_of(children_, first); children != 0) {
                static const Space world;
                std::array<const Space*, group_size> parents;
                for (std::uint32_t i = 0; i < group_size; ++i) {
                    parents[i] = has_lane(children, i) ? parents_[first + i] : &world;
                }
                bases.carry(parents);
            }
            mirrored.words[first / 64] |= Lanes{bits_of(group, bases.handedness < Zero(group))}
                                          << first % 64;

            const Quad offsets = gather_blocks([&](std::size_t i) HWY_ATTR {
                return rounded_offset(&current[i]->position().x, &origin.x);
            });
            const Quad sphere = bases.around(&spheres_[first], offsets);
            scatter_blocks(sphere,
                           [&](std::size_t i) { return &cluster_.spheres[first + i].center.x; });
            // What fills up the last group is not blended or carried, so it must not count.
            const Group reach = IfThenElse(FirstN(group, count_ - first), sphere.w, Neg(infinity));
            least = {Min(sphere.x - reach, least.x), Min(sphere.y - reach, least.y),
                     Min(sphere.z - reach, least.z), least.w};
            most = {Max(sphere.x + reach, most.x), Max(sphere.y + reach, most.y),
                    Max(sphere.z + reach, most.z), most.w};
            write_group(first, bases.rows);
        }
        cluster_.mirrored = mirrored & WideLanes::below(cluster_.count);
        set_bounds(least, most);
    }

    HWY_INLINE void write_group(std::size_t first, const Basis& rows) {
        static_assert(offsetof(InstancePlacement, linear) == 24);
        InstancePlacement* out = out_ + first;
        const auto write_block = [&](std::size_t number, const Quad& words) HWY_ATTR {
            scatter_blocks(words, [&](std::size_t i) {
                return reinterpret_cast<float*>(out + i) + 4 * number;
            });
        };
        constexpr RebindToUnsigned<decltype(group)> numbers;
        const auto& [a, b, c] = rows;
        write_block(1, {a[0], b[0], a[0], b[0]});
        write_block(2, {c[0], a[1], b[1], c[1]});
        write_block(3, {a[2], b[2], c[2], BitCast(group, LoadU(numbers, &placement_ends_[first]))});
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < group_size; ++i) {
            out[i].position = current_[first + i]->position();
        }
    }

    HWY_INLINE void set_bounds(const Quad& least, const Quad& most) {
        const auto lowest = [](Group each) HWY_ATTR { return GetLane(MinOfLanes(group, each)); };
        const glm::dvec3 min{lowest(least.x), lowest(least.y), lowest(least.z)};
        const glm::dvec3 max{-lowest(Neg(most.x)), -lowest(Neg(most.y)), -lowest(Neg(most.z))};
        const glm::dvec3 room =
            glm::max(magnitudes(min), magnitudes(max)) * (2.0 * rounding_allowance);
        cluster_.bounds = {cluster_.origin + min - room, cluster_.origin + max + room};
    }

    /// Moves what was written for each lane to that item's first instance.
    HWY_INLINE void make_way_for_parts() {
        const InstanceColumns columns = cluster_.columns;
        for (std::size_t i = count_ - 1; cluster_.first[i] != i; --i) {
            const std::size_t to = cluster_.first[i];
            columns.placements[to] = columns.placements[i];
            columns.instances[to] = columns.instances[i];
            columns.keys[to] = columns.keys[i];
        }
        (cluster_.mirrored & ~unfinished_).for_each([&](std::uint32_t i) {
            ++columns.keys[cluster_.first[i]];
        });
    }

    HWY_INLINE void finish_items() {
        cluster_.with_levels = {};
        cluster_.has_separate_parts = false;
        unfinished_.for_each([&](std::uint32_t i) HWY_ATTR {
            const Shape& shape = scene_.shapes[records_[i]->shape];
            cluster_.has_separate_parts |= shape.separate[0] > 0;
            if (shape.has_levels) {
                const float radius = cluster_.spheres[i].radius;
                const float spread = cluster_.is_posed                    ? 1.0F
                                     : cluster_.items[i].part == no_index ? shape.spread
                                                                          : 0.0F;
                cluster_.with_levels.add(i);
                cluster_.spreads[i] = std::min(radius, radius * spread);
            }
            if (!cluster_.is_posed) {
                write_parts(scene_, cluster_, i, out_[cluster_.first[i]], nullptr);
            }
        });
    }

    const SceneObjects& scene_;
    const Spaces& spaces_;
    Cluster& cluster_;
    InstancePlacement* out_;
    std::size_t count_;

    std::optional<Slerp> slerp_;
    WideLanes blending_;
    WideLanes children_;
    WideLanes unfinished_;              ///< Those that are not bare.
    PerItem<const Placement*> current_; ///< In their pages, or else in `shown_`.
    PerItem<const Placement*> previous_;
    PerItem<const Record*> records_;
    PerItem<const Space*> parents_;
    PerItem<std::uint32_t> placement_ends_;
    PerItem<CullSphere> spheres_;   ///< In their objects' spaces.
    Cluster::PerItem<Shown> shown_; ///< For those that are blended or carried.
};

} // namespace

HWY_FLATTEN void place_items(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster,
                             InstancePlacement* posed) {
    Placer(scene, spaces, cluster, cluster.is_posed ? posed : cluster.columns.placements).place();
    write_optional_columns(scene, cluster, 0, cluster.is_posed ? 0 : cluster.count);
}

HWY_FLATTEN void write_posed(const SceneObjects& scene, const Cluster& cluster, std::uint32_t lane,
                             const InstancePlacement& placed, const PoseInFrame& pose) {
    write_parts(scene, cluster, lane, placed, &pose);
    write_optional_columns(scene, cluster, lane, lane + 1);
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(place_items);
HWY_EXPORT(write_posed);

void place_items(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster,
                 InstancePlacement* posed) {
    HWY_DYNAMIC_DISPATCH(place_items)(scene, spaces, cluster, posed);
}

void write_posed(const SceneObjects& scene, const Cluster& cluster, std::uint32_t lane,
                 const InstancePlacement& placed, const PoseInFrame& pose) {
    HWY_DYNAMIC_DISPATCH(write_posed)(scene, cluster, lane, placed, pose);
}

} // namespace stillframe
#endif
