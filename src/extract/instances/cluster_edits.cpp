#include "extract/instances/cluster_edits.hpp"

#include <cstring>

namespace stillframe {
namespace {

template <class T>
void move_elements(const T* from, std::size_t count, T* to) {
    std::memmove(to, from, count * sizeof(T));
}

WideLanes moved_up(const WideLanes& set) {
    const auto& [a, b, c, d] = set.words;
    return {{{a << 1, b << 1 | a >> 63, c << 1 | b >> 63, d << 1 | c >> 63}}};
}

WideLanes moved_down(const WideLanes& set) {
    const auto& [a, b, c, d] = set.words;
    return {{{a >> 1 | b << 63, b >> 1 | c << 63, c >> 1 | d << 63, d >> 1}}};
}

/// Moves the items from lane `from` on to the lane above or below, and their instances to
/// `first_instance`.
void shift_items(Cluster& cluster, std::uint32_t from, std::uint32_t to,
                 std::uint32_t first_instance) {
    const std::uint32_t count = cluster.count - from;
    const std::uint32_t old_first = cluster.first[from];
    copy_instances(cluster.columns.from(old_first), cluster.instance_count - old_first,
                   cluster.columns.from(first_instance));
    const auto shift = [&](auto& array, std::size_t length) {
        move_elements(array.data() + from, length, array.data() + to);
    };
    shift(cluster.items, count);
    shift(cluster.spheres, count);
    shift(cluster.spreads, count);
    shift(cluster.first, count + 1);
    for (std::uint32_t& first : std::span(cluster.first).subspan(to, count + 1)) {
        first += first_instance - old_first;
    }
    const WideLanes staying = WideLanes::below(std::min(from, to));
    for (WideLanes* set : {&cluster.visible, &cluster.casters, &cluster.with_levels}) {
        *set = (*set & staying) | ((to > from ? moved_up(*set) : moved_down(*set)) & ~staying);
    }
    cluster.count = to + count;
    cluster.instance_count = cluster.first[cluster.count];
}

} // namespace

void erase_item(Cluster& cluster, std::uint32_t lane) {
    shift_items(cluster, lane + 1, lane, cluster.first[lane]);
}

void insert_item(Cluster& cluster, std::uint32_t lane, std::uint32_t instances) {
    shift_items(cluster, lane, lane + 1, cluster.first[lane] + instances);
}

void replace_item(Cluster& cluster, std::uint32_t lane, const Cluster& from,
                  std::uint32_t from_lane) {
    copy_instances(from.columns.from(from.first[from_lane]), from.keys_of(from_lane).size(),
                   cluster.columns.from(cluster.first[lane]));
    cluster.items[lane] = from.items[from_lane];
    cluster.spheres[lane] = from.spheres[from_lane];
    cluster.spreads[lane] = from.spreads[from_lane];
    cluster.visible.set(lane, from.visible.has(from_lane));
    cluster.casters.set(lane, from.casters.has(from_lane));
    cluster.with_levels.set(lane, from.with_levels.has(from_lane));
    cluster.bounds.add(from.bounds);
    cluster.common_layers &= from.common_layers;
    cluster.used_layers |= from.used_layers;
    cluster.has_separate_parts |= from.has_separate_parts;
}

void copy_instances(const InstanceColumns& from, std::size_t count, const InstanceColumns& to) {
    move_elements(from.placements, count, to.placements);
    move_elements(from.instances, count, to.instances);
    move_elements(from.keys, count, to.keys);
    move_elements(from.diameters, count, to.diameters);
    for (const Column column : all_columns) {
        if (from.optional[column] != nullptr) {
            move_elements(from.optional[column], count, to.optional[column]);
        } else if (to.optional[column] != nullptr) {
            std::fill_n(to.optional[column], count, default_of(column));
        }
    }
}

} // namespace stillframe
