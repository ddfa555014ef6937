#pragma once

#include <stillframe/scene/object.hpp>

#include "base/pool.hpp"
#include "scene/object_store.hpp"

#include <array>
#include <limits>

namespace stillframe {

/// Sorts still objects into pages by where they are, one object at a time.
///
/// It is a crit-bit tree over the Morton codes of their centres, with a page at each leaf and a box
/// on each node. Its shape follows from where the objects are and not from the order in which they
/// came, so it needs no tuning and no rebuilding, and is never more than 128 deep.
class SpatialIndex {
public:
    /// A larger object would swell the box of every node above it.
    static constexpr float max_radius = 128.0F;
    static constexpr std::size_t max_depth = 128;

    /// x, y and z in steps of 1/64 m, whose bits are taken in turn from the top; and then the
    /// object's index, which parts objects that stand in the same place.
    using Key = std::array<std::uint32_t, 4>;

    struct Bounds {
        glm::vec3 min{std::numeric_limits<float>::infinity()};
        glm::vec3 max{-std::numeric_limits<float>::infinity()};

        friend bool operator==(const Bounds&, const Bounds&) = default;
    };

    struct alignas(64) Node {
        Bounds bounds; ///< Around all below. After removals it may be larger than it needs to be.
        std::array<std::uint32_t, 2> children{no_index, no_index};
        std::uint32_t parent = no_index;
        std::uint32_t page = no_index; ///< For a leaf.
        Key prefix{};                  ///< Every key below agrees with this up to `bit`,
        std::uint8_t bit = 0;          ///< at which the two children differ.
        std::uint8_t word = 0;         ///< Where that bit lies in a key.
        std::uint8_t shift = 0;

        [[nodiscard]] bool is_leaf() const { return page != no_index; }
        [[nodiscard]] std::uint32_t side_of(const Key& key) const {
            return key[word] >> shift & 1U;
        }
    };

    /// Guesses the leaf for each of these places. The descents overlap, so that many cost little
    /// more than one; and the pages are fetched meanwhile.
    static constexpr std::size_t guesses_at_once = 16;
    using Guesses = std::array<std::uint32_t, guesses_at_once>;
    [[nodiscard]] Guesses guess_leaves(const ObjectStore& store,
                                       std::span<const ObjectDesc> objects) const;

    /// A guess that is wrong or out of date does no harm.
    void insert(ObjectStore& store, const Resident& resident, std::uint32_t guess = no_index);
    void remove(ObjectStore& store, std::uint32_t object);

    [[nodiscard]] std::uint32_t root() const { return root_; }
    [[nodiscard]] const Node& node(std::uint32_t index) const { return nodes_[index]; }

private:
    [[nodiscard]] bool takes(const ObjectStore& store, std::uint32_t node, const Key& key) const;
    [[nodiscard]] std::uint32_t leaf_with_room(ObjectStore& store, const Key& key);
    [[nodiscard]] std::uint32_t add_leaf(ObjectStore& store);
    /// Gives `sibling` a new parent that branches at `bit`, with a new leaf on the side of `key`.
    std::uint32_t branch(ObjectStore& store, std::uint32_t sibling, const Key& key, unsigned bit);
    void split(ObjectStore& store, std::uint32_t leaf, unsigned bit);
    void drop_leaf(ObjectStore& store, std::uint32_t leaf);
    void relink(std::uint32_t from, std::uint32_t to);
    void refit(const ObjectStore& store, std::uint32_t node);

    Pool<Node> nodes_;
    std::uint32_t root_ = no_index;
};

} // namespace stillframe
