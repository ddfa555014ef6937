#pragma once

#include <stillframe/base/bounds.hpp>
#include <stillframe/base/ids.hpp>

#include "base/lanes.hpp"
#include "base/pool.hpp"
#include "base/prefetch.hpp"
#include "scene/objects/item.hpp"

#include <array>
#include <functional>
#include <memory>
#include <unordered_map>

namespace stillframe {

/// Sorts resting items into cells by where they are, one item at a time.
///
/// Each tree is a crit-bit tree over the Morton codes of their centres, with a cell at each leaf
/// and a box on each node. Its shape follows from where the items are and not from the order in
/// which they came, so it needs no tuning and no rebuilding. Only `insert` allocates.
class SpatialIndex {
public:
    /// Items that would spoil each other's cells are kept apart.
    enum Tree : std::uint8_t {
        StillTree,
        IdleTree,  ///< Moving objects that have stopped. They may leave at any time.
        LargeTree, ///< Over `max_radius`. They would swell the box of every node above them.
        PosedTree, ///< Their instances differ in every frame.
    };
    static constexpr double max_radius = 128.0;
    /// The most that the weights of a cell's items, which are their instances, may add up to.
    static constexpr std::uint32_t cell_capacity = 256;
    static constexpr std::size_t max_depth = 256;

    /// x, y and z in steps of 1/1024 m, whose bits are taken in turn from the top; and then the
    /// item itself, which parts those that stand in the same place.
    using Key = std::array<std::uint64_t, 4>;
    /// Gives the world's sphere around an item, the same each time while the item is in the index.
    using Locate = std::function<Sphere(Item)>;

    struct alignas(64) Node {
        Box bounds; ///< Around all below. After removals it may be larger than it needs to be.
        std::array<std::uint32_t, 2> children{no_index, no_index}; ///< A leaf's are itself.
        std::uint32_t cell = no_index;                             ///< For a leaf.
        std::uint16_t bit = 0; ///< The bit of the key at which the two children differ,
        std::uint8_t word = 0; ///< and where it lies in a key.
        std::uint8_t shift = 0;
        std::uint32_t parent = no_index;
        Key prefix{}; ///< Every key below agrees with this up to `bit`.

        [[nodiscard]] bool is_leaf() const { return cell != no_index; }
        [[nodiscard]] std::uint32_t side_of(const Key& key) const {
            return key[word] >> shift & 1U;
        }
    };

    struct Members {
        std::array<Item, cell_capacity> items;
        std::array<std::uint8_t, cell_capacity> weights;
    };

    struct alignas(64) Cell {
        // No two states of any cells have the same version, nor the same revision.
        std::uint64_t version = 0;  ///< Rises with any change to what its items draw.
        std::uint64_t revision = 0; ///< Rises with those that bear on occlusion.
        WideLanes occupied;
        std::unique_ptr<Members> members;
        std::uint32_t leaf = no_index;
        std::uint16_t weight = 0;
        std::uint16_t removed_weight = 0; ///< Since its box was last fitted.
        Tree tree = StillTree;
        /// Its version at the last `tidy` before it changed, and the places that have since.
        std::uint64_t version_before = 0;
        WideLanes changed;
    };

    /// An item on its way in.
    struct Arrival {
        Item item;
        Tree tree = StillTree;
        std::uint32_t weight = 0; ///< From 1 to 16.
        Sphere sphere;
        // What `look_ahead` finds. The leaf holds until a tree next changes its shape.
        std::uint32_t leaf = no_index;
        std::uint64_t reshapings = 0;
    };
    static constexpr std::size_t arrivals_at_once = 16;

    /// Speeds up the insertion of up to `arrivals_at_once` items. Their descents overlap, so that
    /// many cost little more than one.
    void look_ahead(std::span<Arrival> arrivals) const;
    /// If it throws, the item is not in the index, which is sound.
    void insert(const Arrival& arrival, const Locate& locate);
    /// Removes whatever items the object has.
    void remove(std::uint32_t object);
    /// Removes the item that is not a separate part, if the object has one.
    void remove_whole(std::uint32_t object);
    /// The same as `remove`, for an object that will not come back.
    void forget(std::uint32_t object);
    [[nodiscard]] bool has_parts_of(std::uint32_t object) const;
    /// What one item draws has changed. It need not be in the index.
    void touch(Item item);
    /// What the object's items draw has changed, but not where they are.
    void touch(std::uint32_t object, bool is_revised);
    /// Merges and refits the cells that removals have left sparse.
    void tidy(const Locate& locate);

    /// A batch of removals calls these for what is to come, the second some time after the first.
    void prefetch_location(std::uint32_t object) const {
        if (object < locations_.size()) {
            prefetch(locations_[object]);
        }
    }
    void prefetch_cell(std::uint32_t object) const {
        if (object < locations_.size() && locations_[object] != no_index) {
            const Cell& cell = cells_[locations_[object] / cell_capacity];
            const std::uint32_t place = locations_[object] % cell_capacity;
            prefetch(cell.version, cell.changed, cell.members->weights[place],
                     cell.members->items[place]);
        }
    }

    [[nodiscard]] std::uint32_t root(Tree tree) const { return roots_[tree]; }
    [[nodiscard]] const Node& node(std::uint32_t index) const { return nodes_[index]; }
    [[nodiscard]] const Pool<Cell>& cells() const { return cells_; }

private:
    [[nodiscard]] std::uint32_t leaf_with_room(const Arrival& arrival, const Locate& locate);
    /// Returns the node from which to look again.
    [[nodiscard]] std::uint32_t split(std::uint32_t leaf, const Key& key, const Locate& locate);
    [[nodiscard]] std::uint32_t add_leaf(Tree tree);
    /// Gives `sibling` a new parent that branches at `bit`, with a new leaf on the side of `key`.
    std::uint32_t branch(Tree tree, std::uint32_t sibling, const Key& key, unsigned bit);
    void drop_leaf(std::uint32_t leaf);
    void relink(Tree tree, std::uint32_t from, std::uint32_t to);
    void refit_above(std::uint32_t node);
    /// Returns the cell that it has become part of, or `no_index`.
    [[nodiscard]] std::uint32_t merge_into_sibling(std::uint32_t cell);

    void note_change(Cell& cell, std::uint32_t place, bool is_revised);
    void put(std::uint32_t cell, Item item, std::uint32_t weight);
    void take(std::uint32_t cell, std::uint32_t place);
    void remove_at(std::uint32_t& location);
    void transfer(std::uint32_t from, std::uint32_t place, std::uint32_t to);
    template <class Visit>
    void for_each_location(std::uint32_t object, const Visit& visit);

    Pool<Node> nodes_;
    Pool<Cell> cells_;
    std::array<std::uint32_t, 4> roots_{no_index, no_index, no_index, no_index};
    /// By object: the cell × `cell_capacity`, plus the place in it.
    std::vector<std::uint32_t> locations_;
    std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> part_locations_;
    std::vector<std::unique_ptr<Members>> spare_members_;
    BitSet untidy_cells_;
    std::uint64_t clock_ = 0;
    std::uint64_t tidied_at_ = 0;  ///< By that clock.
    std::uint64_t reshapings_ = 1; ///< Rises when a leaf is added or dropped.
};

} // namespace stillframe
