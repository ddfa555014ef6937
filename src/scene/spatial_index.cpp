#include "scene/spatial_index.hpp"

#include <algorithm>

namespace stillframe {
namespace {

using Key = SpatialIndex::Key;
using NodeBounds = SpatialIndex::Bounds;

constexpr unsigned position_bits = 96;

Key key_of(const glm::vec3& center, std::uint32_t object) {
    const auto step = [](float metres) {
        return static_cast<std::uint32_t>(std::clamp(metres * 64.0 + 0x1p31, 0.0, 0x1p32 - 1.0));
    };
    return {step(center.x), step(center.y), step(center.z), object};
}

Key key_of(const Page& page, std::uint32_t lane) {
    return key_of(page.sphere(lane).center, page.records[lane].id.index);
}

/// 128 if they are the same.
unsigned first_difference(const Key& a, const Key& b) {
    const auto agreed = [&](std::size_t word) -> unsigned {
        return std::countl_zero(a[word] ^ b[word]);
    };
    const unsigned in_position = std::min({3 * agreed(0), 3 * agreed(1) + 1, 3 * agreed(2) + 2});
    return in_position < position_bits ? in_position : position_bits + agreed(3);
}

unsigned first_difference_in(const Page& page) {
    const Key first = key_of(page, 0);
    unsigned bit = SpatialIndex::max_depth;
    for (std::uint32_t lane = 1; lane < page.count; ++lane) {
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

void SpatialIndex::insert(ObjectStore& store, const Resident& resident) {
    const std::uint32_t leaf =
        leaf_with_room(store, key_of(resident.sphere.center, resident.record.id.index));
    store.append(nodes_[leaf].page, resident);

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
    return store.page(page).cell = nodes_.add({.page = page});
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
    for (std::uint32_t lane = page.count; lane-- > 0;) {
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
    constexpr std::uint8_t removals_per_refit = 32;

    const auto [page, lane] = store.seat(object);
    const std::uint32_t leaf = page.cell;
    const std::uint32_t number = nodes_[leaf].page;
    const float diameter = 2.0F * page.radius[lane];
    store.remove(number, lane);

    if (const std::uint32_t parent = nodes_[leaf].parent;
        parent != no_index && page.count < merge_below) {
        const auto [left, right] = nodes_[parent].children;
        const Node& sibling = nodes_[left == leaf ? right : left];
        if (sibling.is_leaf() && page.count + store.page(sibling.page).count < merge_below) {
            while (page.count > 0) {
                store.transfer(number, page.count - 1, sibling.page);
            }
        }
    }
    if (page.count == 0) {
        drop_leaf(store, leaf);
        return;
    }
    const glm::vec3 size = nodes_[leaf].bounds.max - nodes_[leaf].bounds.min;
    const bool was_large = 2.0F * diameter > std::max({size.x, size.y, size.z});
    if (was_large || ++nodes_[leaf].removals == removals_per_refit) {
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
        const Page& page = store.page(leaf.page);
        leaf.bounds = {};
        leaf.removals = 0;
        for (std::uint32_t lane = 0; lane < page.count; ++lane) {
            leaf.bounds = joined(leaf.bounds, bounds_of(page.sphere(lane)));
        }
    }
    for (std::uint32_t at = nodes_[node].parent; at != no_index; at = nodes_[at].parent) {
        const auto [left, right] = nodes_[at].children;
        nodes_[at].bounds = joined(nodes_[left].bounds, nodes_[right].bounds);
    }
}

} // namespace stillframe
