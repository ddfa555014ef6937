#include "extract/answers/test_subjects.hpp"

#include "extract/plan/volume.hpp"

namespace stillframe {
namespace {

/// Larger groups are seldom hidden whole, and smaller ones cost more tests and more draws.
constexpr std::uint32_t most_in_a_group = 64;
constexpr std::uint64_t triangles_for_an_instance = 4;

using Centers = Cluster::PerItem<glm::dvec3>;

/// The cluster's spheres will not do: they round differently whenever it is built from another
/// origin, and then a late result about a group would act on other objects.
Centers centers_of(const Cluster& cluster, const BatchTable& batches) {
    Centers centers;
    cluster.visible.for_each([&](std::uint32_t lane) {
        const std::uint32_t first = cluster.first[lane];
        const InstancePlacement& placement = cluster.columns.placements[first];
        centers[lane] = Affine{placement.linear, placement.position}.apply(
            batches.level(cluster.columns.keys[first]).finest->sphere().center);
    });
    return centers;
}

/// The items beyond the middle of the longest side of the box around their centres.
WideLanes upper_half(const Centers& centers, const WideLanes& lanes) {
    Box box;
    lanes.for_each([&](std::uint32_t lane) { box.add(centers[lane]); });
    const glm::dvec3 size = box.size();
    const glm::length_t axis = size.x >= std::max(size.y, size.z) ? 0 : size.z >= size.y ? 2 : 1;
    const double middle = box.center()[axis];
    WideLanes upper;
    lanes.for_each([&](std::uint32_t lane) {
        upper.words[lane / 64] |= Lanes{centers[lane][axis] > middle} << lane % 64;
    });
    return upper;
}

} // namespace

void find_groups(Cluster& cluster, const BatchTable& batches) {
    const Centers centers = centers_of(cluster, batches);
    cluster.has_groups = true;
    cluster.has_weights = false;
    cluster.groups[0] = {.lanes = cluster.visible};
    cluster.group_count = 1;
    for (std::uint32_t i = 0;
         i < cluster.group_count && cluster.group_count < cluster.groups.size();) {
        WideLanes& lanes = cluster.groups[i].lanes;
        const WideLanes upper =
            lanes.count() > most_in_a_group ? upper_half(centers, lanes) : WideLanes{};
        if (upper.empty()) {
            ++i;
        } else {
            lanes = lanes & ~upper;
            cluster.groups[cluster.group_count++] = {.lanes = upper};
        }
    }
}

void weigh(Cluster& cluster, const BatchTable& batches, const DrawOrder& order) {
    cluster.has_weights = true;
    std::uint32_t most = 0;
    for (std::uint32_t lane = 0; lane < cluster.count; ++lane) {
        std::uint64_t sum = 0;
        for (const DrawKey key : cluster.keys_of(lane)) {
            sum += order.is_blended(key) ? 0
                                         : batches.level(key).triangles + triangles_for_an_instance;
        }
        cluster.triangles[lane] =
            static_cast<std::uint32_t>(std::min<std::uint64_t>(sum, no_index));
        most = std::max(most, cluster.triangles[lane]);
    }
    cluster.most_triangles = most;
    for (std::uint32_t i = 0; cluster.has_groups && i < cluster.group_count; ++i) {
        std::uint64_t sum = 0;
        cluster.groups[i].lanes.for_each(
            [&](std::uint32_t lane) { sum += cluster.triangles[lane]; });
        cluster.groups[i].triangles = sum;
    }
}

Box box_of_item(const Cluster& cluster, std::uint32_t lane, const BatchTable& batches) {
    if (cluster.is_posed) {
        const CullSphere& sphere = cluster.spheres[lane];
        const glm::dvec3 center = sphere.center;
        return Sphere{cluster.origin + center,
                      sphere.radius + glm::length(center) * rounding_allowance}
            .box();
    }
    // Tighter than the box around a sphere, which matters for the flat and the tall.
    Box box;
    for (std::uint32_t i = cluster.first[lane]; i < cluster.first[lane + 1]; ++i) {
        const InstancePlacement& placement = cluster.columns.placements[i];
        const Level& level = batches.level(cluster.columns.keys[i]);
        const Affine to_world{placement.linear, placement.position};
        const Box bounds = level.finest->bounds().transformed(to_world);
        const double margin = level.margin > 0.0F ? level.margin * stretch_of(to_world) : 0.0;
        box.add(Box{bounds.min - margin, bounds.max + margin});
    }
    return box;
}

const Box& box_of_group(Cluster& cluster, std::uint32_t group, const BatchTable& batches) {
    Box& box = cluster.groups[group].box;
    if (box.empty()) {
        cluster.groups[group].lanes.for_each(
            [&](std::uint32_t lane) { box.add(box_of_item(cluster, lane, batches)); });
    }
    return box;
}

} // namespace stillframe
