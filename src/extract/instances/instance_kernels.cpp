#include "extract/instances/instance_kernels.hpp"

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

/// All that an item's instances have in common.
struct Source {
    Item item;
    const Page& page;
    const Record& record;
    const Shape& shape;
};

HWY_INLINE Source source_of(const SceneObjects& scene, Item item) {
    const auto [page, lane] = scene.objects.slot(item.object);
    return {item, page, page.records[lane], scene.shapes[page.records[lane].shape]};
}

/// The length of the longest axis. Unlike a product of stretches, it is never too large.
HWY_INLINE float longest_axis_of(const Placed& placed) {
    const auto square = [](Block axis) HWY_ATTR {
        const Block each = axis * axis;
        return each + Broadcast<1>(each) + Broadcast<2>(each);
    };
    return GetLane(Sqrt(Max(square(placed.x), Max(square(placed.y), square(placed.z)))));
}

/// Writes the instance of one record. `pose` is null for an object that has none.
HWY_INLINE void write_part(const BatchTable& batches, const Source& source, std::uint32_t index,
                           const Placed& object, const PoseInFrame* pose,
                           const InstanceColumns& out, std::uint32_t at) {
    const auto& [item, page, record, shape] = source;
    const PartRecord& part = shape.records[index];
    const DrawKey key = shape.keys()[index];
    const Matrix3x4* joint = nullptr; // For a skin, the one that stands for its size.
    Placed placed = object;
    if (pose != nullptr && part.mount != no_index) {
        placed = object.inner(pose->mounts[part.mount]);
    } else if (part.has_offset) {
        placed = object.inner(part.offset, part.stretch, part.mirrors);
    }

    Instance instance{.object = {item.object, record.generation},
                      .user_data = record.user_data,
                      .part = part.part,
                      .layers = record.layers};
    if (pose != nullptr && part.skin_start != no_index && pose->first_joint != no_index) {
        instance.palette = pose->first_joint + part.skin_start;
        // A skeleton under a mirrored node turns its skin inside out.
        joint = &pose->palettes[instance.palette + batches.level(key).leading_joint];
        placed.mirrored ^= is_mirrored(*joint);
    }
    if (pose != nullptr && part.first_weight != no_index && pose->first_weight != no_index) {
        instance.morph_weights = pose->first_weight + part.first_weight;
    }
    out.instances[at] = instance;
    out.keys[at] = key + (placed.mirrored ? 1 : 0);
    if (shape.has_levels) {
        out.diameters[at] = batches.level(key).diameter * record.lod_bias *
                            longest_axis_of(joint != nullptr ? placed.inner(*joint) : placed);
    }

    // Each axis spills into what follows it, which is written next.
    InstancePlacement& placement = out.placements[at];
    auto* linear = reinterpret_cast<float*>(&placement.linear);
    placed.position.store(placement.position);
    StoreU(placed.x, block, linear);
    StoreU(placed.y, block, linear + 3);
    StoreU(placed.z, block, linear + 6);
    placement.continuity = record.continuity;
}

HWY_INLINE void write_parts(const BatchTable& batches, const Source& source, const Placed& object,
                            const PoseInFrame* pose, const InstanceColumns& out, std::uint32_t at,
                            std::uint32_t end) {
    // What is not an item of its own comes last among the records.
    std::uint32_t index =
        source.item.part != no_index ? source.item.part : source.shape.part_count - (end - at);
    for (; at < end; ++at, ++index) {
        write_part(batches, source, index, object, pose, out, at);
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

/// Places a cluster's items, a group at a time.
class Placer {
public:
    Placer(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster, PlacedObject* posed)
        : scene_(scene), spaces_(spaces), cluster_(cluster), posed_(posed),
          slerp_(scene.blend.share), origin_(Point::at(&cluster.origin.x)),
          least_(Set(block, infinity)), most_(Set(block, -infinity)) {}

    HWY_INLINE void place_group(std::uint32_t first) {
        const std::uint32_t count = std::min<std::uint32_t>(group_size, cluster_.count - first);
        find_placements(first, count);
        Quad turns = block_of_each(current_, 2);
        Quad scales = block_of_each(current_, 3);
        if (blending_ != 0) {
            blend(turns, scales);
        }
        GroupBases bases;
        find_bases(current_, turns, scales, bases);

        Sets sets;
        for (std::uint32_t i = 0; i < count; ++i) {
            const auto& [x, y, z] = bases.axes[i];
            Placed placed{Point::at(&current_[i]->position().x),
                          LoadU(block, &x.x),
                          LoadU(block, &y.x),
                          LoadU(block, &z.x),
                          x.w,
                          has_lane(bases.mirrored, i)};
            if (has_lane(blending_, i)) {
                const Point from = Point::at(&previous_[i]->position().x);
                placed.position = from.plus(placed.position.minus(from), scene_.blend.share);
            }
            place_item(first + i, placed, sets, i);
        }
        cluster_.visible.words[first / 64] |= sets.visible << first % 64;
        cluster_.casters.words[first / 64] |= sets.casters << first % 64;
        cluster_.with_levels.words[first / 64] |= sets.with_levels << first % 64;
    }

    HWY_INLINE void finish() {
        glm::vec4 least, most;
        const Block room = Max(Abs(least_), Abs(most_)) * Set(block, 2.0F * rounding_allowance);
        StoreU(least_ - room, block, &least.x);
        StoreU(most_ + room, block, &most.x);
        cluster_.bounds = {cluster_.origin + glm::dvec3(least), cluster_.origin + glm::dvec3(most)};
        cluster_.common_layers = common_layers_;
        cluster_.used_layers = used_layers_;
        cluster_.has_separate_parts = separate_parts_ != 0;
    }

private:
    static constexpr float infinity = std::numeric_limits<float>::infinity();
    static constexpr std::uint32_t look_ahead = 24; ///< In items, for prefetching.

    struct Sets {
        Lanes visible = 0;
        Lanes casters = 0;
        Lanes with_levels = 0;
    };

    /// The last item is repeated to fill the group.
    HWY_INLINE void find_placements(std::uint32_t first, std::uint32_t count) {
        const ObjectStore& objects = scene_.objects;
        blending_ = 0;
        for (std::uint32_t i = 0; i < group_size; ++i) {
            const std::uint32_t soon = std::min(first + i + look_ahead, cluster_.count - 1);
            const ConstSlot coming = objects.slot(cluster_.items[soon].object);
            prefetch(coming.page.current(coming.lane), coming.record());

            const auto [page, lane] =
                objects.slot(cluster_.items[first + std::min(i, count - 1)].object);
            current_[i] = previous_[i] = &page.current(lane);
            if (scene_.blend.share < 1.0F && has_lane(page.blending(scene_.blend.step), lane)) {
                previous_[i] = &page.previous(lane);
                blending_ |= lane_bit(i);
            }
        }
        for (const std::uint32_t i : EachLane(blending_)) {
            if (previous_[i]->is_affine() || current_[i]->is_affine()) [[unlikely]] {
                blended_[i] = blend_placements(*previous_[i], *current_[i], scene_.blend.share);
                current_[i] = &blended_[i];
                blending_ &= ~lane_bit(i);
            }
        }
    }

    HWY_INLINE void blend(Quad& turns, Quad& scales) const {
        const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(blending_)};
        const auto blends = LoadMaskBits(group, bits.data());
        const Quad turned = slerp_(block_of_each(previous_, 2), turns);
        const Quad from = block_of_each(previous_, 3);
        const auto mixed = [&](Group a, Group b) HWY_ATTR {
            return IfThenElse(blends, MulAdd(b - a, Set(group, scene_.blend.share), a), b);
        };
        turns = {IfThenElse(blends, turned.x, turns.x), IfThenElse(blends, turned.y, turns.y),
                 IfThenElse(blends, turned.z, turns.z), IfThenElse(blends, turned.w, turns.w)};
        scales = {mixed(from.x, scales.x), mixed(from.y, scales.y), mixed(from.z, scales.z),
                  scales.w};
    }

    HWY_INLINE void place_item(std::uint32_t index, Placed placed, Sets& sets, std::uint32_t bit) {
        const Source source = source_of(scene_, cluster_.items[index]);
        const auto& [item, page, record, shape] = source;
        const std::uint32_t lane = item.object % page_capacity;
        if (has_lane(page.children, lane)) {
            placed = placed.within(spaces_.of_node(page.links->parents[lane]));
        }
        sets.visible |= (page.visible >> lane & 1) << bit;
        sets.casters |= (page.casters >> lane & 1) << bit;
        common_layers_ &= record.layers;
        used_layers_ |= record.layers;
        separate_parts_ |= shape.separate[0];

        const CullSphere local = local_sphere_of(item, record, shape, scene_.poses);
        // An unbounded object with a scale of zero has NaN here.
        const float radius = std::min(infinity, local.radius * placed.stretch);
        const Block center = placed.position.minus(origin_).rounded() +
                             placed.turned(local.center.x, local.center.y, local.center.z);
        StoreU(IfThenElse(FirstN(block, 3), center, Set(block, radius)), block,
               &cluster_.spheres[index].center.x);
        least_ = Min(center - Set(block, radius), least_);
        most_ = Max(center + Set(block, radius), most_);
        if (shape.has_levels) {
            sets.with_levels |= lane_bit(bit);
            const float spread = posed_ != nullptr       ? 1.0F
                                 : item.part == no_index ? shape.spread
                                                         : 0.0F;
            cluster_.spreads[index] = std::min(radius * spread, radius);
        }

        if (posed_ == nullptr) {
            write_parts(scene_.batches, source, placed, nullptr, cluster_.columns,
                        cluster_.first[index], cluster_.first[index + 1]);
            return;
        }
        PlacedObject& kept = posed_[index];
        placed.position.store(kept.position);
        StoreU(placed.x, block, &kept.axes[0].x);
        StoreU(placed.y, block, &kept.axes[1].x);
        StoreU(placed.z, block, &kept.axes[2].x);
        kept.stretch = placed.stretch;
        kept.mirrored = placed.mirrored;
    }

    const SceneObjects& scene_;
    const Spaces& spaces_;
    Cluster& cluster_;
    PlacedObject* posed_;
    Slerp slerp_;
    Point origin_;
    Block least_, most_;
    std::uint32_t common_layers_ = ~0U;
    std::uint32_t used_layers_ = 0;
    std::uint32_t separate_parts_ = 0;

    // Of the group at hand.
    Placements current_{};
    Placements previous_{};
    Lanes blending_ = 0;
    std::array<Placement, group_size> blended_;
};

} // namespace

HWY_FLATTEN void place_items(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster,
                             PlacedObject* posed) {
    cluster.visible = cluster.casters = cluster.with_levels = {};
    Placer placer(scene, spaces, cluster, posed);
    for (std::uint32_t first = 0; first < cluster.count; first += group_size) {
        placer.place_group(first);
    }
    placer.finish();
    write_optional_columns(scene, cluster, 0, posed == nullptr ? cluster.count : 0);
}

HWY_FLATTEN void write_posed(const SceneObjects& scene, const Cluster& cluster, std::uint32_t lane,
                             const PlacedObject& placed, const PoseInFrame& pose) {
    const auto& [x, y, z] = placed.axes;
    const Placed object{Point::at(&placed.position.x),
                        LoadU(block, &x.x),
                        LoadU(block, &y.x),
                        LoadU(block, &z.x),
                        placed.stretch,
                        placed.mirrored};
    write_parts(scene.batches, source_of(scene, cluster.items[lane]), object, &pose,
                cluster.columns, cluster.first[lane], cluster.first[lane + 1]);
    write_optional_columns(scene, cluster, lane, lane + 1);
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(place_items);
HWY_EXPORT(write_posed);

void place_items(const SceneObjects& scene, const Spaces& spaces, Cluster& cluster,
                 PlacedObject* posed) {
    HWY_DYNAMIC_DISPATCH(place_items)(scene, spaces, cluster, posed);
}

void write_posed(const SceneObjects& scene, const Cluster& cluster, std::uint32_t lane,
                 const PlacedObject& placed, const PoseInFrame& pose) {
    HWY_DYNAMIC_DISPATCH(write_posed)(scene, cluster, lane, placed, pose);
}

} // namespace stillframe
#endif
