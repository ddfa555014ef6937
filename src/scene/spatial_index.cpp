#include "scene/spatial_index.hpp"

#include "base/prefetch.hpp"

#include <algorithm>

namespace stillframe {
namespace {

using Key = SpatialIndex::Key;
using NodeBounds = SpatialIndex::Bounds;

constexpr unsigned position_bits = 96;

inline Key key_of(const glm::vec3& center, std::uint32_t object) {
    const auto step = [](float metres) {
        return static_cast<std::uint32_t>(
            std::min(std::max(metres * 64.0 + 0x1p31, 0.0), 0x1p32 - 1.0));
    };
    return {step(center.x), step(center.y), step(center.z), object};
}

Key key_of(const Page& page, std::uint32_t lane) {
    return key_of(page.spheres[lane].center, page.records[lane].id.index);
}

/// 128 if they are the same.
unsigned first_difference(const Key& a, const Key& b) {
    const auto agreed = [&](std::size_t word) -> unsigned {
        return std::countl_zero(a[word] ^ b[word]);
    };
    const unsigned in_position = std::min({3 * agreed(0), 3 * agreed(1) + 1, 3 * agreed(2) + 2});
    return in_position < position_bits ? in_position : position_bits + agreed(3);
}

/// For a full page.
unsigned first_difference_in(const Page& page) {
    const Key first = key_of(page, 0);
    unsigned bit = SpatialIndex::max_depth;
    for (const std::uint32_t lane : EachLane(page.occupied)) {
        bit = std::min(bit, first_difference(first, key_of(page, lane)));
    }
    return bit;
}

NodeBounds bounds_of(const CullSphere& sphere) {
    return {sphere.center - sphere.radius, sphere.center + sphere.radius};
}

NodeBounds joined(const NodeBounds& a, const NodeBounds& b) {
    return {glm::min(a.min, b.min), glm::max(a.max, b.max)};
}

} // namespace

SpatialIndex::Guesses SpatialIndex::guess_leaves(const ObjectStore& store,
                                                 std::span<const ObjectDesc> objects) const {
    Guesses at;
    at.fill(root_);
    if (root_ == no_index || objects.size() < 2 || objects[0].mobility != Mobility::Still) {
        return at;
    }
    std::array<Key, guesses_at_once> keys;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        keys[i] = key_of(objects[i].transform.position, 0);
    }
    // A leaf's children are itself, so a descent that has arrived stays where it is.
    for (std::uint32_t moved = 1; moved != 0;) {
        moved = 0;
        for (std::size_t i = 0; i < objects.size(); ++i) {
            const Node& node = nodes_[at[i]];
            const std::uint32_t next = node.children[node.side_of(keys[i])];
            moved |= next ^ std::exchange(at[i], next);
        }
    }
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const Page& page = store.page(nodes_[at[i]].page);
        const std::uint32_t lane = page.free_lane() % page_capacity;
        prefetch(page.traits, page.spheres[lane], page.detail_biases[lane], page.placements[lane],
                 page.records[lane]);
    }
    return at;
}

bool SpatialIndex::takes(const ObjectStore& store, std::uint32_t node, const Key& key) const {
    if (node == no_index || !nodes_[node].is_leaf() || nodes_[node].parent == no_index) {
        return false;
    }
    const Node& parent = nodes_[nodes_[node].parent];
    return parent.children[parent.side_of(key)] == node &&
           first_difference(key, parent.prefix) >= parent.bit &&
           store.page(nodes_[node].page).count < page_capacity;
}

void SpatialIndex::insert(ObjectStore& store, const Resident& resident, std::uint32_t guess) {
    const Key key = key_of(resident.sphere.center, resident.record.id.index);
    const std::uint32_t leaf = takes(store, guess, key) ? guess : leaf_with_room(store, key);
    store.insert(nodes_[leaf].page, resident);

    const NodeBounds added = bounds_of(resident.sphere);
    for (std::uint32_t at = leaf; at != no_index; at = nodes_[at].parent) {
        const NodeBounds grown = joined(nodes_[at].bounds, added);
        if (grown == nodes_[at].bounds) {
            break;
        }
        nodes_[at].bounds = grown;
    }
}

std::uint32_t SpatialIndex::leaf_with_room(ObjectStore& store, const Key& key) {
    if (root_ == no_index) {
        root_ = add_leaf(store);
    }
    for (std::uint32_t at = root_;;) {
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
            return branch(store, at, key, bit);
        }
        if (store.page(nodes_[at].page).count < page_capacity) {
            return at;
        }
        const Page& page = store.page(nodes_[at].page);
        const unsigned within = first_difference_in(page);
        if (const unsigned apart = first_difference(key, key_of(page, 0)); apart < within) {
            return branch(store, at, key, apart);
        }
        split(store, at, within);
        at = nodes_[at].parent;
    }
}

std::uint32_t SpatialIndex::add_leaf(ObjectStore& store) {
    const std::uint32_t page = store.open_page();
    const std::uint32_t leaf = nodes_.add({.page = page});
    nodes_[leaf].children = {leaf, leaf};
    return store.page(page).cell = leaf;
}

std::uint32_t SpatialIndex::branch(ObjectStore& store, std::uint32_t sibling, const Key& key,
                                   unsigned bit) {
    const bool in_position = bit < position_bits;
    const std::uint32_t leaf = add_leaf(store);
    const std::uint32_t fork =
        nodes_.add({.bounds = nodes_[sibling].bounds,
                    .children = {sibling, sibling},
                    .prefix = key,
                    .bit = static_cast<std::uint8_t>(bit),
                    .word = static_cast<std::uint8_t>(in_position ? bit % 3 : 3),
                    .shift = static_cast<std::uint8_t>(in_position ? 31 - bit / 3 : 127 - bit)});
    nodes_[fork].children[nodes_[fork].side_of(key)] = leaf;
    relink(sibling, fork);
    nodes_[sibling].parent = fork;
    nodes_[leaf].parent = fork;
    return leaf;
}

void SpatialIndex::split(ObjectStore& store, std::uint32_t leaf, unsigned bit) {
    const std::uint32_t number = nodes_[leaf].page;
    const Page& page = store.page(number);
    const Key first = key_of(page, 0);
    const std::uint32_t other = branch(store, leaf, first, bit);
    const Node& fork = nodes_[nodes_[leaf].parent];
    for (const std::uint32_t lane : EachLane(page.occupied)) {
        if (fork.side_of(key_of(page, lane)) == fork.side_of(first)) {
            store.transfer(number, lane, nodes_[other].page);
        }
    }
    refit(store, other);
    refit(store, leaf);
}

void SpatialIndex::remove(ObjectStore& store, std::uint32_t object) {
    // Two pages merge well short of full, so that one object coming and going cannot make them
    // merge and split by turns.
    constexpr std::uint32_t merge_below = page_capacity * 5 / 8;

    const auto [page, lane] = store.seat(object);
    const std::uint32_t leaf = page.cell;
    page.slack -= page.spheres[lane].radius;
    page.remove(lane);

    if (page.count < merge_below && nodes_[leaf].parent != no_index) {
        const auto [left, right] = nodes_[nodes_[leaf].parent].children;
        const Node& sibling = nodes_[left == leaf ? right : left];
        if (sibling.is_leaf() && page.count + store.page(sibling.page).count < merge_below) {
            for (const std::uint32_t left_behind : EachLane(page.occupied)) {
                store.transfer(nodes_[leaf].page, left_behind, sibling.page);
            }
        }
    }
    if (page.count == 0) {
        drop_leaf(store, leaf);
    } else if (page.slack < 0.0F) {
        refit(store, leaf);
    }
}

void SpatialIndex::drop_leaf(ObjectStore& store, std::uint32_t leaf) {
    const std::uint32_t parent = nodes_[leaf].parent;
    store.close_page(nodes_[leaf].page);
    nodes_.remove(leaf);
    if (parent == no_index) {
        root_ = no_index;
        return;
    }
    const auto [left, right] = nodes_[parent].children;
    const std::uint32_t sibling = left == leaf ? right : left;
    relink(parent, sibling);
    nodes_.remove(parent);
    refit(store, sibling);
}

/// Hangs `to` where `from` hangs.
void SpatialIndex::relink(std::uint32_t from, std::uint32_t to) {
    const std::uint32_t parent = nodes_[from].parent;
    nodes_[to].parent = parent;
    if (parent == no_index) {
        root_ = to;
    } else {
        std::ranges::replace(nodes_[parent].children, from, to);
    }
}

void SpatialIndex::refit(const ObjectStore& store, std::uint32_t node) {
    if (Node& leaf = nodes_[node]; leaf.is_leaf()) {
        Page& page = store.page(leaf.page);
        NodeBounds bounds;
        float radii = 0.0F;
        for (const std::uint32_t lane : EachLane(page.occupied)) {
            bounds = joined(bounds, bounds_of(page.spheres[lane]));
            radii += page.spheres[lane].radius;
        }
        leaf.bounds = bounds;
        // So the next fit comes when all of the small objects have been replaced, or one large one.
        page.slack = radii;
    }
    for (std::uint32_t at = nodes_[node].parent; at != no_index; at = nodes_[at].parent) {
        const auto [left, right] = nodes_[at].children;
        const NodeBounds fitted = joined(nodes_[left].bounds, nodes_[right].bounds);
        if (std::exchange(nodes_[at].bounds, fitted) == fitted) {
            break;
        }
    }
}

} // namespace stillframe
