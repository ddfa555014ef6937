#include "extract/instances/instance_kernels.hpp"

#include "base/find_then_use.hpp"
#include "base/prefetch.hpp"
#include "base/simd.hpp"
#include "extract/plan/volume.hpp"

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

/// The length of the longest axis. Unlike a product of stretches, it is never too large.
HWY_INLINE float longest_axis_of(const Placed& placed) {
    const auto square = [](Block axis) HWY_ATTR {
        const Block each = axis * axis;
        return each + Broadcast<1>(each) + Broadcast<2>(each);
    };
    return GetLane(Sqrt(Max(square(placed.x), Max(square(placed.y), square(placed.z)))));
}

HWY_INLINE void store(const Placed& placed, std::uint32_t continuity, InstancePlacement& out) {
    // Each axis spills into what follows it, which is written next.
    auto* linear = reinterpret_cast<float*>(&out.linear);
    placed.position.store(out.position);
    StoreU(placed.x, block, linear);
    StoreU(placed.y, block, linear + 3);
    StoreU(placed.z, block, linear + 6);
    out.continuity = continuity;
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
        store(placed, record.continuity, out.placements[i]);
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

/// Places a cluster's items, a group at a time. While one group is placed, the shapes of the next
/// are looked up and the objects of a later one are fetched, so that little waits on memory.
class Placer {
public:
    Placer(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster,
           InstancePlacement* out)
        : scene_(scene), spaces_(spaces), cluster_(cluster), out_(out), count_(cluster.count),
          is_posed_(cluster.is_posed), slerp_(scene.blend.share),
          origin_(Point::at(&cluster.origin.x)) {}

    HWY_INLINE void place() {
        cluster_.visible = cluster_.casters = WideLanes::below(count_);
        cluster_.with_levels = cluster_.mirrored = {};
        cluster_.common_layers = ~0U;
        cluster_.used_layers = 0;
        find_objects();
        fetch_objects(0, fetched_ahead);
        find_shapes(0);
        constexpr float infinity = std::numeric_limits<float>::infinity();
        Quad least{Set(group, infinity), Set(group, infinity), Set(group, infinity), Zero(group)};
        Quad most{Neg(least.x), Neg(least.x), Neg(least.x), Zero(group)};
        for (std::uint32_t first = 0; first < count_; first += group_size) {
            fetch_objects(first + fetched_ahead, group_size);
            find_shapes(first + group_size);
            place_group(first, least, most);
        }
        set_bounds(least, most);
        finish_items();
    }

private:
    static constexpr std::uint32_t fetched_ahead = 40;

    /// With room to repeat the last item, which fills up the last group.
    template <class T>
    using PerItem = std::array<T, Cluster::capacity + group_size>;

    template <class T>
    HWY_INLINE void repeat_last(PerItem<T>& values) const {
        std::fill_n(&values[count_], group_size, values[count_ - 1]);
    }

    HWY_INLINE void find_objects() {
        const std::unique_ptr<Page>* pages = scene_.objects.pages().data();
        const Item* items = cluster_.items.data();
        const StepBlend blend = scene_.blend;
        const Lanes may_blend = blend.share < 1.0F ? ~Lanes{0} : 0;
        for (std::uint32_t i = 0, count = count_; i < count; ++i) {
            const Page& page = *pages[items[i].object / page_capacity];
            const std::uint32_t lane = items[i].object % page_capacity;
            current_[i] = previous_[i] = &page.current(lane);
            records_[i] = &page.records[lane];

            if (!has_lane(~(page.visible & page.casters) | page.children |
                              (page.stepped & may_blend),
                          lane)) {
                continue;
            }
            if (!has_lane(page.visible & page.casters, lane)) {
                cluster_.visible.set(i, has_lane(page.visible, lane));
                cluster_.casters.set(i, has_lane(page.casters, lane));
            }
            if (has_lane(page.children, lane)) {
                children_.add(i);
                parents_[i] = &spaces_.of_node(page.links->parents[lane]);
            }
            if (has_lane(page.blending(blend.step) & may_blend, lane)) {
                blending_.add(i);
                previous_[i] = &page.previous(lane);
            }
        }
        repeat_last(current_);
        repeat_last(previous_);
        repeat_last(records_);
        std::fill_n(&spheres_[count_], group_size, CullSphere{});
    }

    /// A posed item has no instances yet, and its place is kept by lane.
    [[nodiscard]] HWY_INLINE std::size_t first_instance(std::size_t item) const {
        return is_posed_ ? item : cluster_.first[item];
    }

    HWY_INLINE void fetch_objects(std::uint32_t first, std::uint32_t count) const {
        for (std::uint32_t i = first; i < std::min(first + count, count_); ++i) {
            prefetch(*current_[i], *previous_[i], *records_[i]);
        }
    }

    /// For one group. It also writes all but the placement of each bare item's instance.
    HWY_INLINE void find_shapes(std::uint32_t first) {
        const ShapeSummary* summaries = scene_.shapes.summaries().data();
        DrawKey* keys = cluster_.columns.keys;
        Instance* instances = cluster_.columns.instances;
        std::uint32_t common_layers = cluster_.common_layers;
        std::uint32_t used_layers = cluster_.used_layers;
        const std::uint32_t* starts = &cluster_.first[std::min(first, count_)];
        const std::uint32_t count =
            std::min<std::uint32_t>(count_ - std::min(first, count_), group_size);
        const bool is_posed = is_posed_;
        find_then_use<4>(
            count, [=](std::size_t i) { return starts[i]; },
            [&](std::size_t i, std::uint32_t at) {
                const Item item = cluster_.items[first + i];
                const Record& record = *records_[first + i];
                const ShapeSummary& summary = summaries[record.shape];
                common_layers &= record.layers;
                used_layers |= record.layers;
                if (is_posed || summary.bare_key == no_index) {
                    unfinished_.add(static_cast<std::uint32_t>(first + i));
                    spheres_[first + i] =
                        local_sphere_of(item, record, scene_.shapes[record.shape], scene_.poses);
                } else {
                    spheres_[first + i] = summary.sphere;
                    keys[at] = summary.bare_key;
                    instances[at] = instance_of(item, record, 0);
                }
            });
        cluster_.common_layers = common_layers;
        cluster_.used_layers = used_layers;
    }

    HWY_INLINE void place_group(std::uint32_t first, Quad& least, Quad& most) {
        const auto lanes_in = [&](const WideLanes& set) {
            return set.words[first / 64] >> first % 64 & (lane_bit(group_size) - 1);
        };
        Lanes blending = lanes_in(blending_);
        for (const std::uint32_t i : EachLane(blending)) {
            if (previous_[first + i]->is_affine() || current_[first + i]->is_affine())
                [[unlikely]] {
                blended_[i] = blend_placements(*previous_[first + i], *current_[first + i],
                                               scene_.blend.share);
                current_[first + i] = &blended_[i];
                blending &= ~lane_bit(i);
            }
        }
        const Placements current = &current_[first];
        std::array<const double*, group_size> positions;
        for (std::size_t i = 0; i < group_size; ++i) {
            positions[i] = &current[i]->position().x;
        }
        Quad turns = block_of_each(current, 2);
        Quad scales = block_of_each(current, 3);
        if (blending != 0) {
            blend(&previous_[first], blending, turns, scales, positions);
        }
        Bases bases = bases_of(current, turns, scales);
        if (const Lanes children = lanes_in(children_); children != 0) {
            carry(&parents_[first], children, bases, positions);
        }
        write_group(first, bases, positions, least, most);
    }

    HWY_INLINE void blend(Placements previous, Lanes lanes, Quad& turns, Quad& scales,
                          std::array<const double*, group_size>& positions) {
        const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(lanes)};
        const auto blends = LoadMaskBits(group, bits.data());
        const Quad turned = slerp_(block_of_each(previous, 2), turns);
        const Quad from = block_of_each(previous, 3);
        const float share = scene_.blend.share;
        const auto mixed = [&](Group a, Group b) HWY_ATTR {
            return IfThenElse(blends, MulAdd(b - a, Set(group, share), a), b);
        };
        turns = {IfThenElse(blends, turned.x, turns.x), IfThenElse(blends, turned.y, turns.y),
                 IfThenElse(blends, turned.z, turns.z), IfThenElse(blends, turned.w, turns.w)};
        scales = {mixed(from.x, scales.x), mixed(from.y, scales.y), mixed(from.z, scales.z),
                  scales.w};
        for (const std::uint32_t i : EachLane(lanes)) {
            const Point start = Point::at(&previous[i]->position().x);
            positions[i] = keep(i, start.plus(Point::at(positions[i]).minus(start), share));
        }
    }

    HWY_INLINE void carry(const Space* const* spaces, Lanes lanes, Bases& bases,
                          std::array<const double*, group_size>& positions) {
        std::array<const Space*, group_size> parents;
        parents.fill(&world_);
        for (const std::uint32_t i : EachLane(lanes)) {
            parents[i] = spaces[i];
            const auto column = [&](glm::length_t number)
                                    HWY_ATTR { return Point::at(&spaces[i]->to_world[number].x); };
            const double* local = positions[i];
            positions[i] = keep(i, column(3)
                                       .plus(column(0), local[0])
                                       .plus(column(1), local[1])
                                       .plus(column(2), local[2]));
        }
        bases.carry(parents);
    }

    /// Until the next group.
    HWY_INLINE const double* keep(std::uint32_t i, const Point& position) {
        StoreU(position.xy, pair, &positions_[i].x);
        StoreU(position.z, pair, &positions_[i].z);
        return &positions_[i].x;
    }

    HWY_INLINE void write_group(std::uint32_t first, const Bases& bases,
                                const std::array<const double*, group_size>& positions, Quad& least,
                                Quad& most) {
        const auto& [a, b, c] = bases.rows;
        const Quad offset = gather_blocks([&](std::size_t i) HWY_ATTR {
            return Point::at(positions[i]).minus(origin_).rounded();
        });
        const Quad local = gather_blocks(
            [&](std::size_t i) HWY_ATTR { return LoadU(block, &spheres_[first + i].center.x); });
        const auto along = [&](const auto& row, Group from) HWY_ATTR {
            return MulAdd(row[0], local.x, MulAdd(row[1], local.y, MulAdd(row[2], local.z, from)));
        };
        // An unbounded object with a scale of zero has NaN for a radius.
        const Group infinity = Set(group, std::numeric_limits<float>::infinity());
        const Group radius = local.w * bases.stretch;
        const Quad sphere{along(a, offset.x), along(b, offset.y), along(c, offset.z),
                          IfThenElse(radius < infinity, radius, infinity)};
        scatter_blocks(sphere,
                       [&](std::size_t i) { return &cluster_.spheres[first + i].center.x; });
        // What fills up the last group is not blended or carried, so it must not count.
        const Group reach = IfThenElse(FirstN(group, count_ - first), sphere.w, Neg(infinity));
        least = {Min(sphere.x - reach, least.x), Min(sphere.y - reach, least.y),
                 Min(sphere.z - reach, least.z), least.w};
        most = {Max(sphere.x + reach, most.x), Max(sphere.y + reach, most.y),
                Max(sphere.z + reach, most.z), most.w};

        static_assert(offsetof(InstancePlacement, linear) == 24);
        std::array<InstancePlacement*, group_size> targets;
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < group_size; ++i) {
            targets[i] = first + i < count_ ? out_ + first_instance(first + i) : &spare_;
        }
        const auto write_block = [&](std::size_t number, const Quad& words) HWY_ATTR {
            scatter_blocks(words, [&](std::size_t i) {
                return reinterpret_cast<float*>(targets[i]) + 4 * number;
            });
        };
        write_block(1, {a[0], a[0], a[0], b[0]});
        write_block(2, {c[0], a[1], b[1], c[1]});
        write_block(3, {a[2], b[2], c[2], c[2]});
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < group_size; ++i) {
            Point::at(positions[i]).store(targets[i]->position);
            targets[i]->continuity = records_[first + i]->continuity;
        }
        cluster_.mirrored.words[first / 64] |= Lanes{bits_of(group, bases.handedness < Zero(group))}
                                               << first % 64;
    }

    HWY_INLINE void set_bounds(const Quad& least, const Quad& most) {
        const auto lowest = [](Group each) HWY_ATTR { return GetLane(MinOfLanes(group, each)); };
        const glm::dvec3 min{lowest(least.x), lowest(least.y), lowest(least.z)};
        const glm::dvec3 max{-lowest(Neg(most.x)), -lowest(Neg(most.y)), -lowest(Neg(most.z))};
        const glm::dvec3 room =
            glm::max(magnitudes(min), magnitudes(max)) * (2.0 * rounding_allowance);
        cluster_.bounds = {cluster_.origin + min - room, cluster_.origin + max + room};
    }

    HWY_INLINE void finish_items() {
        if (!is_posed_) {
            (cluster_.mirrored & ~unfinished_ & WideLanes::below(count_))
                .for_each([&](std::uint32_t i) { ++cluster_.columns.keys[cluster_.first[i]]; });
        }
        cluster_.has_separate_parts = false;
        unfinished_.for_each([&](std::uint32_t i) HWY_ATTR {
            const Shape& shape = scene_.shapes[records_[i]->shape];
            cluster_.has_separate_parts |= shape.separate[0] > 0;
            if (shape.has_levels) {
                const float radius = cluster_.spheres[i].radius;
                const float spread = is_posed_                            ? 1.0F
                                     : cluster_.items[i].part == no_index ? shape.spread
                                                                          : 0.0F;
                cluster_.with_levels.add(i);
                cluster_.spreads[i] = std::min(radius, radius * spread);
            }
            if (!is_posed_) {
                write_parts(scene_, cluster_, i, out_[cluster_.first[i]], nullptr);
            }
        });
    }

    InstancePlacement spare_;
    const SceneObjects& scene_;
    const Spaces& spaces_;
    Cluster& cluster_;
    InstancePlacement* out_;
    std::uint32_t count_;
    bool is_posed_;
    Slerp slerp_;
    Point origin_;
    const Space world_;

    WideLanes blending_;
    WideLanes children_;
    WideLanes unfinished_; ///< Those that are not bare.
    PerItem<const Placement*> current_;
    PerItem<const Placement*> previous_;
    PerItem<const Record*> records_;
    PerItem<const Space*> parents_;
    PerItem<CullSphere> spheres_; ///< In their objects' spaces.

    // Of the group at hand.
    std::array<Placement, group_size> blended_;
    std::array<glm::dvec4, group_size> positions_;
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
