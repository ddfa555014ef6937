#include "scene/objects/spatial_index.hpp"

#include <algorithm>

namespace stillframe {
namespace {

using Key = SpatialIndex::Key;

constexpr unsigned position_bits = 192;
/// Two cells merge well short of full, so that one item coming and going cannot make them merge and
/// split by turns.
constexpr std::uint32_t merge_below = SpatialIndex::cell_capacity * 5 / 8;
/// Enough that items coming and going at a steady rate do not allocate.
constexpr std::size_t max_spare_members = 64;

inline Key key_of(const glm::dvec3& center, Item item) {
    const auto step = [](double metres) {
        const double steps = std::clamp(metres * 1024.0, -0x1p62, 0x1p62);
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(steps)) ^ lane_bit(63);
    };
    return {step(center.x), step(center.y), step(center.z),
            std::uint64_t{item.object} << 32 | item.part};
}

/// 256 if they are the same.
inline unsigned first_difference(const Key& a, const Key& b) {
    const auto agreed = [&](std::size_t word) -> unsigned {
        return std::countl_zero(a[word] ^ b[word]);
    };
    const unsigned in_position = std::min({3 * agreed(0), 3 * agreed(1) + 1, 3 * agreed(2) + 2});
    return in_position < position_bits ? in_position : position_bits + agreed(3);
}

/// One that has just been left if there is any, since then no other item's lane shifts.
inline std::uint32_t free_place(const SpatialIndex::Cell& cell) {
    const WideLanes left = cell.changed & ~cell.occupied;
    return left.empty() ? (~cell.occupied).first() : left.first();
}

Box joined(Box a, const Box& b) {
    a.add(b);
    return a;
}

} // namespace

void SpatialIndex::look_ahead(std::span<Arrival> arrivals) const {
    std::array<Key, arrivals_at_once> keys;
    std::array<std::uint32_t, arrivals_at_once> at;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
        keys[i] = key_of(arrivals[i].sphere.center, arrivals[i].item);
        at[i] = roots_[arrivals[i].tree];
        if (at[i] == no_index) {
            return;
        }
    }
    for (std::uint32_t moved = 1; std::exchange(moved, 0) != 0;) {
        for (std::size_t i = 0; i < arrivals.size(); ++i) {
            const Node& node = nodes_[at[i]];
            const std::uint32_t next = node.children[node.side_of(keys[i])];
            moved |= next ^ std::exchange(at[i], next);
        }
    }
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
        const Node& leaf = nodes_[at[i]];
        prefetch(cells_[leaf.cell], cells_[leaf.cell].changed,
                 nodes_[leaf.parent == no_index ? at[i] : leaf.parent].prefix);
        arrivals[i].leaf = at[i];
        arrivals[i].reshapings = reshapings_;
    }
}

void SpatialIndex::insert(const Arrival& arrival, const Locate& locate) {
    const Item item = arrival.item;
    const Sphere& sphere = arrival.sphere;
    std::vector<std::uint32_t>& locations =
        item.part == no_index ? locations_ : part_locations_[item.object];
    if (const std::size_t at = item.part == no_index ? item.object : item.part;
        at >= locations.size()) {
        locations.resize(at + 1, no_index);
    }
    const std::uint32_t leaf = leaf_with_room(arrival, locate);
    put(nodes_[leaf].cell, item, arrival.weight);

    const Box added{sphere.center - sphere.radius, sphere.center + sphere.radius};
    for (std::uint32_t at = leaf; at != no_index; at = nodes_[at].parent) {
        const Box grown = joined(nodes_[at].bounds, added);
        if (grown == nodes_[at].bounds) {
            break;
        }
        nodes_[at].bounds = grown;
    }
}

std::uint32_t SpatialIndex::leaf_with_room(const Arrival& arrival, const Locate& locate) {
    const Tree tree = arrival.tree;
    const Key key = key_of(arrival.sphere.center, arrival.item);
    if (roots_[tree] == no_index) {
        roots_[tree] = add_leaf(tree);
    }
    for (std::uint32_t at = arrival.reshapings == reshapings_ ? arrival.leaf : roots_[tree];;) {
        while (!nodes_[at].is_leaf()) {
            at = nodes_[at].children[nodes_[at].side_of(key)];
        }
        // The way down looked only at the bits where the tree branches. If the key differs from its
        // neighbours at one that was skipped, the tree must branch there too.
        const std::uint32_t parent = nodes_[at].parent;
        const unsigned bit = parent == no_index ? 0 : first_difference(key, nodes_[parent].prefix);
        if (parent != no_index && bit < nodes_[parent].bit) {
            while (nodes_[at].parent != no_index && nodes_[nodes_[at].parent].bit > bit) {
                at = nodes_[at].parent;
            }
            return branch(tree, at, key, bit);
        }
        if (cells_[nodes_[at].cell].weight + arrival.weight <= cell_capacity) {
            return at;
        }
        at = split(at, key, locate);
    }
}

std::uint32_t SpatialIndex::split(std::uint32_t leaf, const Key& key, const Locate& locate) {
    const std::uint32_t cell = nodes_[leaf].cell;
    const WideLanes occupied = cells_[cell].occupied;
    std::array<Sphere, cell_capacity> spheres;
    std::array<Key, cell_capacity> keys;
    const Key& first = keys[occupied.first()];
    unsigned within = max_depth;
    occupied.for_each([&](std::uint32_t place) {
        const Item item = cells_[cell].members->items[place];
        spheres[place] = locate(item);
        keys[place] = key_of(spheres[place].center, item);
        within = std::min(within, first_difference(first, keys[place]));
    });
    if (const unsigned apart = first_difference(key, first); apart < within) {
        return branch(cells_[cell].tree, leaf, key, apart);
    }

    const std::uint32_t other = branch(cells_[cell].tree, leaf, first, within);
    const Node& fork = nodes_[nodes_[leaf].parent];
    nodes_[leaf].bounds = {};
    occupied.for_each([&](std::uint32_t place) {
        const std::uint32_t side = fork.children[fork.side_of(keys[place])];
        nodes_[side].bounds.add(spheres[place].box());
        if (side == other) {
            transfer(cell, place, nodes_[other].cell);
        }
    });
    cells_[cell].removed_weight = 0;
    refit_above(leaf);
    return nodes_[leaf].parent;
}

/// It leaves room for the fork that goes above the leaf.
std::uint32_t SpatialIndex::add_leaf(Tree tree) {
    nodes_.reserve_more(2);
    cells_.reserve_more(1);
    untidy_cells_.reserve(cells_.size() + 1);
    if (spare_members_.empty()) {
        spare_members_.reserve(max_spare_members);
        spare_members_.push_back(std::make_unique<Members>());
    }
    ++reshapings_;
    const std::uint32_t leaf = nodes_.add({});
    nodes_[leaf].children = {leaf, leaf};
    nodes_[leaf].cell =
        cells_.add({.members = std::move(spare_members_.back()), .leaf = leaf, .tree = tree});
    spare_members_.pop_back();
    return leaf;
}

std::uint32_t SpatialIndex::branch(Tree tree, std::uint32_t sibling, const Key& key, unsigned bit) {
    const bool in_position = bit < position_bits;
    const std::uint32_t leaf = add_leaf(tree);
    const std::uint32_t fork =
        nodes_.add({.bounds = nodes_[sibling].bounds,
                    .children = {sibling, sibling},
                    .bit = static_cast<std::uint16_t>(bit),
                    .word = static_cast<std::uint8_t>(in_position ? bit % 3 : 3),
                    .shift = static_cast<std::uint8_t>(in_position ? 63 - bit / 3 : 255 - bit),
                    .prefix = key});
    nodes_[fork].children[nodes_[fork].side_of(key)] = leaf;
    relink(tree, sibling, fork);
    nodes_[sibling].parent = fork;
    nodes_[leaf].parent = fork;
    return leaf;
}

inline void SpatialIndex::note_change(Cell& cell, std::uint32_t place, bool is_revised) {
    if (cell.version <= tidied_at_) {
        cell.version_before = cell.version;
        cell.changed = {};
    }
    cell.changed.add(place);
    cell.version = ++clock_;
    cell.revision = is_revised ? cell.version : cell.revision;
}

void SpatialIndex::put(std::uint32_t cell, Item item, std::uint32_t weight) {
    Cell& into = cells_[cell];
    const std::uint32_t place = free_place(into);
    into.occupied.add(place);
    into.members->items[place] = item;
    into.members->weights[place] = static_cast<std::uint8_t>(weight);
    into.weight = static_cast<std::uint16_t>(into.weight + weight);
    note_change(into, place, true);
    (item.part == no_index ? locations_[item.object] : part_locations_.at(item.object)[item.part]) =
        cell * cell_capacity + place;
}

void SpatialIndex::take(std::uint32_t cell, std::uint32_t place) {
    Cell& from = cells_[cell];
    const std::uint8_t weight = from.members->weights[place];
    from.occupied.remove(place);
    from.weight = static_cast<std::uint16_t>(from.weight - weight);
    from.removed_weight = static_cast<std::uint16_t>(from.removed_weight + weight);
    note_change(from, place, true);
}

void SpatialIndex::transfer(std::uint32_t from, std::uint32_t place, std::uint32_t to) {
    put(to, cells_[from].members->items[place], cells_[from].members->weights[place]);
    take(from, place);
}

template <class Visit>
void SpatialIndex::for_each_location(std::uint32_t object, const Visit& visit) {
    if (object < locations_.size() && locations_[object] != no_index) {
        visit(locations_[object]);
    }
    if (part_locations_.empty()) {
        return;
    }
    if (const auto parts = part_locations_.find(object); parts != part_locations_.end()) {
        for (std::uint32_t& location : parts->second) {
            if (location != no_index) {
                visit(location);
            }
        }
    }
}

void SpatialIndex::remove_at(std::uint32_t& location) {
    const std::uint32_t cell = location / cell_capacity;
    take(cell, std::exchange(location, no_index) % cell_capacity);
    untidy_cells_.add(cell);
    if (cells_[cell].weight == 0) {
        drop_leaf(cells_[cell].leaf);
    }
}

void SpatialIndex::remove(std::uint32_t object) {
    for_each_location(object, [&](std::uint32_t& location) { remove_at(location); });
}

void SpatialIndex::remove_whole(std::uint32_t object) {
    if (object < locations_.size() && locations_[object] != no_index) {
        remove_at(locations_[object]);
    }
}

void SpatialIndex::forget(std::uint32_t object) {
    remove(object);
    if (!part_locations_.empty()) {
        part_locations_.erase(object);
    }
}

bool SpatialIndex::has_parts_of(std::uint32_t object) const {
    const auto parts = part_locations_.find(object);
    return parts != part_locations_.end() && !parts->second.empty() && parts->second[0] != no_index;
}

void SpatialIndex::touch(Item item) {
    std::uint32_t location = no_index;
    if (item.part == no_index) {
        location = item.object < locations_.size() ? locations_[item.object] : no_index;
    } else if (has_parts_of(item.object)) {
        location = part_locations_.at(item.object)[item.part];
    }
    if (location != no_index) {
        note_change(cells_[location / cell_capacity], location % cell_capacity, false);
    }
}

void SpatialIndex::touch(std::uint32_t object, bool is_revised) {
    for_each_location(object, [&](std::uint32_t location) {
        note_change(cells_[location / cell_capacity], location % cell_capacity, is_revised);
    });
}

void SpatialIndex::tidy(const Locate& locate) {
    untidy_cells_.for_each([&](std::uint32_t index) {
        untidy_cells_.remove(index);
        if (cells_[index].weight == 0) {
            return;
        }
        for (std::uint32_t merged = index; merged != no_index;
             merged = merge_into_sibling(merged)) {
            index = merged;
        }
        // A fit visits every item, so it waits until more than that many have left.
        if (Cell& cell = cells_[index]; cell.removed_weight >= 4 * cell.weight) {
            Box bounds;
            cell.occupied.for_each(
                [&](std::uint32_t place) { bounds.add(locate(cell.members->items[place]).box()); });
            nodes_[cell.leaf].bounds = bounds;
            cell.removed_weight = 0;
            refit_above(cell.leaf);
        }
    });
    tidied_at_ = clock_;
}

std::uint32_t SpatialIndex::merge_into_sibling(std::uint32_t cell) {
    const std::uint32_t leaf = cells_[cell].leaf;
    if (cells_[cell].weight >= merge_below || nodes_[leaf].parent == no_index) {
        return no_index;
    }
    const auto [left, right] = nodes_[nodes_[leaf].parent].children;
    Node& sibling = nodes_[left == leaf ? right : left];
    if (!sibling.is_leaf() || cells_[cell].weight + cells_[sibling.cell].weight >= merge_below) {
        return no_index;
    }
    WideLanes(cells_[cell].occupied).for_each([&](std::uint32_t place) {
        transfer(cell, place, sibling.cell);
    });
    sibling.bounds.add(nodes_[leaf].bounds);
    drop_leaf(leaf);
    return sibling.cell;
}

void SpatialIndex::drop_leaf(std::uint32_t leaf) {
    const std::uint32_t parent = nodes_[leaf].parent;
    const std::uint32_t cell = nodes_[leaf].cell;
    const Tree tree = cells_[cell].tree;
    if (spare_members_.size() < max_spare_members) {
        spare_members_.push_back(std::move(cells_[cell].members));
    }
    ++reshapings_;
    cells_.remove(cell);
    nodes_.remove(leaf);
    if (parent == no_index) {
        roots_[tree] = no_index;
        return;
    }
    const auto [left, right] = nodes_[parent].children;
    const std::uint32_t sibling = left == leaf ? right : left;
    relink(tree, parent, sibling);
    nodes_.remove(parent);
    refit_above(sibling);
}

/// Hangs `to` where `from` hangs.
void SpatialIndex::relink(Tree tree, std::uint32_t from, std::uint32_t to) {
    const std::uint32_t parent = nodes_[from].parent;
    nodes_[to].parent = parent;
    if (parent == no_index) {
        roots_[tree] = to;
    } else {
        std::ranges::replace(nodes_[parent].children, from, to);
    }
}

void SpatialIndex::refit_above(std::uint32_t node) {
    for (std::uint32_t at = nodes_[node].parent; at != no_index; at = nodes_[at].parent) {
        const auto [left, right] = nodes_[at].children;
        const Box fitted = joined(nodes_[left].bounds, nodes_[right].bounds);
        if (std::exchange(nodes_[at].bounds, fitted) == fitted) {
            break;
        }
    }
}

} // namespace stillframe
