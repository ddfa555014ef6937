#pragma once

#include <stillframe/base/ids.hpp>

#include "base/pool.hpp"
#include "scene/placement.hpp"

#include <vector>

namespace stillframe {

/// The truth about objects whose shown placement is derived: those with a parent or children, and
/// those that are blended between steps. Their pages hold only the result. Nothing here recurses.
class Hierarchy {
public:
    struct Node {
        Placement local;
        std::uint32_t object = no_index;
        std::uint32_t parent = no_index;
        std::uint32_t first_child = no_index;
        std::uint32_t next = no_index;
        std::uint32_t previous = no_index; ///< For a first child, the last one.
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
    [[nodiscard]] Affine world(std::uint32_t node) const;

    /// Zero until the host begins its first.
    [[nodiscard]] std::uint32_t step() const { return step_; }
    void begin_step();

    /// Calls `show(object, placement, jumped)` for each object whose shown placement may differ
    /// from the last time, parents first. `shown(object)` gives one that has not changed.
    template <class Shown, class Show>
    void resolve(float blend, const Shown& shown, const Show& show);

private:
    struct Ancestor {
        Affine world;
        bool jumped;
    };

    void mark_dirty(std::uint32_t node);
    void detach(std::uint32_t node);
    [[nodiscard]] std::uint32_t highest_dirty(std::uint32_t node) const;
    template <class Show>
    void resolve_tree(std::uint32_t top, float blend, const Show& show);

    Pool<Node> nodes_;
    std::vector<Placement> before_step_; ///< By node, for those that blend.
    std::vector<std::uint32_t> blending_;
    std::vector<std::uint32_t> dirty_;
    std::vector<Ancestor> ancestors_;
    std::uint32_t step_ = 0;
};

template <class Shown, class Show>
void Hierarchy::resolve(float blend, const Shown& shown, const Show& show) {
    for (const std::uint32_t node : blending_) {
        if (nodes_[node].blends) {
            mark_dirty(node);
        }
    }
    for (const std::uint32_t node : dirty_) {
        if (nodes_[node].dirty) {
            const std::uint32_t top = highest_dirty(node);
            ancestors_.clear();
            if (const std::uint32_t parent = nodes_[top].parent; parent != no_index) {
                ancestors_.push_back({shown(nodes_[parent].object).affine(), false});
            }
            resolve_tree(top, blend, show);
        }
    }
    dirty_.clear();
}

template <class Show>
void Hierarchy::resolve_tree(std::uint32_t top, float blend, const Show& show) {
    for (std::uint32_t at = top;;) {
        Node& node = nodes_[at];
        Placement placement = node.blends && blend < 1.0F
                                  ? blend_placements(before_step_[at], node.local, blend)
                                  : node.local;
        bool jumped = node.jumped;
        node.dirty = node.jumped = false;
        if (!ancestors_.empty()) {
            placement = Placement(ancestors_.back().world * placement.affine());
            jumped |= ancestors_.back().jumped;
        }
        show(node.object, placement, jumped);

        if (node.first_child != no_index) {
            ancestors_.push_back({placement.affine(), jumped});
            at = node.first_child;
            continue;
        }
        while (at != top && nodes_[at].next == no_index) {
            at = nodes_[at].parent;
            ancestors_.pop_back();
        }
        if (at == top) {
            return;
        }
        at = nodes_[at].next;
    }
}

} // namespace stillframe
