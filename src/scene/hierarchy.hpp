#pragma once

#include <stillframe/base/bounds.hpp>
#include <stillframe/base/ids.hpp>

#include "base/pool.hpp"
#include "scene/placement.hpp"

#include <vector>

namespace stillframe {

class World;

/// The truth about objects whose shown placement is derived: those with a parent or children, and
/// those that are blended between steps. Their pages hold only the result. Nothing here recurses.
///
/// A tree in which only the root has moved stays within a known reach of that root. It is resolved
/// only if a view may see that sphere, so moving it out of sight costs the same at any size.
class Hierarchy {
public:
    struct Node {
        Placement local;
        std::uint32_t object = no_index;
        std::uint32_t parent = no_index;
        std::uint32_t first_child = no_index;
        std::uint32_t next = no_index;
        std::uint32_t previous = no_index; ///< For a first child, the last one.
        std::uint32_t tree = no_index;     ///< For a root whose reach is known.
        std::uint32_t step = 0;            ///< The step in which it last moved.
        bool blends = false;               ///< Whether that was this step, and along a path.
        bool dirty = false;                ///< It and its descendants must be resolved again.
        bool jumped = false;               ///< And they got where they are by no path.
    };

    [[nodiscard]] const Node& operator[](std::uint32_t node) const { return nodes_[node]; }

    [[nodiscard]] std::uint32_t add(std::uint32_t object, const Placement& local);
    /// The node must have no children left.
    void remove(std::uint32_t node);
    void set_parent(std::uint32_t node, std::uint32_t parent);
    [[nodiscard]] bool is_within(std::uint32_t node, std::uint32_t ancestor) const;

    void move(std::uint32_t node, const Placement& local);
    void jump(std::uint32_t node, const Placement& local);
    /// Something else that its place in its page depends on has changed.
    void mark_dirty(std::uint32_t node);
    [[nodiscard]] Affine world(std::uint32_t node) const;

    /// Zero until the host begins its first.
    [[nodiscard]] std::uint32_t step() const { return step_; }
    void begin_step();

    /// Shows each object whose placement may differ from the last time, parents first; but of a
    /// tree that has moved as a whole, only the root.
    void resolve(World& world, float blend);
    /// Shows the rest of each such tree if `may_be_seen` accepts its sphere, and otherwise parks
    /// it.
    template <class MayBeSeen>
    void reveal(World& world, const MayBeSeen& may_be_seen) {
        for (std::uint32_t index = 0; index < trees_.size(); ++index) {
            if (Tree& tree = trees_[index]; tree.behind) {
                may_be_seen(tree.sphere) ? catch_up(world, tree) : park(world, tree);
            }
        }
    }

private:
    struct Tree {
        std::uint32_t root = no_index;
        float reach = 0.0F;    ///< From the root's position to the far side of every sphere,
        glm::vec3 scale{1.0F}; ///< when the root had this scale.
        bool behind = false;   ///< The root has moved and its descendants have not.
        bool parked = false;
        Sphere sphere; ///< Around where they should be.
    };

    struct Ancestor {
        Affine world;
        bool jumped;
    };

    void detach(std::uint32_t node);
    /// The next of `top`'s descendants, parents first. `leave` is called for each level climbed.
    template <class Leave>
    [[nodiscard]] std::uint32_t after(std::uint32_t node, std::uint32_t top,
                                      const Leave& leave) const;

    void forget_tree(std::uint32_t root);
    void forget_tree_around(std::uint32_t node);
    [[nodiscard]] std::uint32_t highest_dirty(std::uint32_t node) const;
    /// Clears the node's marks. The result is good until the next call.
    [[nodiscard]] const Placement& take_local(std::uint32_t node);
    void resolve_from(World& world, std::uint32_t top);
    /// Returns how far they reach from `top`, which has been shown.
    double show_descendants(World& world, std::uint32_t top, bool jumped);
    void catch_up(World& world, Tree& tree);
    void park(World& world, Tree& tree);

    Pool<Node> nodes_;
    Pool<Tree> trees_;
    std::vector<Placement> before_step_; ///< By node, for those that blend.
    std::vector<std::uint32_t> blending_;
    std::vector<std::uint32_t> dirty_;
    std::vector<Ancestor> ancestors_;
    std::uint32_t step_ = 0;
    float blend_ = 1.0F;
    Placement blended_;
};

} // namespace stillframe
