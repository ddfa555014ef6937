// From the hierarchy's local placements to the world placements that a frame shows.

#include "scene/hierarchy.hpp"

#include "base/finite.hpp"
#include "base/prefetch.hpp"
#include "scene/world.hpp"

namespace stillframe {

template <class Leave>
std::uint32_t Hierarchy::after(std::uint32_t node, std::uint32_t top, const Leave& leave) const {
    if (nodes_[node].first_child != no_index) {
        return nodes_[node].first_child;
    }
    while (node != top && nodes_[node].next == no_index) {
        node = nodes_[node].parent;
        leave();
    }
    return node == top ? no_index : nodes_[node].next;
}

void Hierarchy::resolve(World& world, float blend) {
    blend_ = blend;
    for (const std::uint32_t node : blending_) {
        if (nodes_[node].blends) {
            mark_dirty(node);
        }
    }
    // By index, as the list may gain roots meanwhile. Those have no tree around them.
    for (std::size_t left = dirty_.size(); left > 0; --left) {
        forget_tree_around(dirty_[left - 1]);
    }
    for (const std::uint32_t node : dirty_) {
        if (nodes_[node].dirty) {
            resolve_from(world, highest_dirty(node));
        }
    }
    dirty_.clear();
}

/// An edit inside a tree may change its reach, and needs its ancestors to be up to date.
void Hierarchy::forget_tree_around(std::uint32_t node) {
    if (nodes_[node].parent == no_index) {
        return;
    }
    do {
        node = nodes_[node].parent;
        // A dirty ancestor is on the list too, and will climb the rest of the way.
    } while (nodes_[node].parent != no_index && !nodes_[node].dirty);
    forget_tree(node);
}

void Hierarchy::forget_tree(std::uint32_t root) {
    if (const std::uint32_t tree = std::exchange(nodes_[root].tree, no_index); tree != no_index) {
        if (trees_[tree].behind) {
            mark_dirty(root);
        }
        trees_.remove(tree);
    }
}

std::uint32_t Hierarchy::highest_dirty(std::uint32_t node) const {
    std::uint32_t highest = node;
    for (std::uint32_t at = nodes_[node].parent; at != no_index; at = nodes_[at].parent) {
        highest = nodes_[at].dirty ? at : highest;
    }
    return highest;
}

const Placement& Hierarchy::take_local(std::uint32_t node) {
    Node& taken = nodes_[node];
    taken.dirty = taken.jumped = false;
    if (taken.blends && blend_ < 1.0F) {
        blended_ = blend_placements(before_step_[node], taken.local, blend_);
        return blended_;
    }
    return taken.local;
}

void Hierarchy::resolve_from(World& world, std::uint32_t top) {
    Node& node = nodes_[top];
    const bool jumped = node.jumped;
    Placement placement = take_local(top);
    if (node.parent != no_index) {
        placement =
            Placement(world.shown(nodes_[node.parent].object).affine() * placement.affine());
    }
    world.show(node.object, placement, jumped);
    if (node.first_child == no_index) {
        return;
    }

    // Turning a root changes no distance from it, and scaling it stretches none by more than the
    // most that any axis grew.
    const bool is_plain_root = node.parent == no_index && !placement.is_affine();
    if (node.tree != no_index) {
        Tree& tree = trees_[node.tree];
        const glm::vec3 growth = placement.scale() / tree.scale;
        if (is_plain_root && !jumped && is_finite(growth)) {
            tree.behind = true;
            tree.sphere = {placement.position(), tree.reach * max_stretch(growth)};
            return;
        }
        trees_.remove(std::exchange(node.tree, no_index));
    }
    const auto reach = static_cast<float>(show_descendants(world, top, jumped) * 1.001);
    if (is_plain_root && is_finite(reach)) {
        node.tree = trees_.add({.root = top, .reach = reach, .scale = placement.scale()});
    }
}

double Hierarchy::show_descendants(World& world, std::uint32_t top, bool jumped) {
    ancestors_.clear();
    ancestors_.push_back({world.shown(nodes_[top].object).affine(), jumped});
    const glm::dvec3 center = ancestors_[0].world.position;
    double reach = 0.0;
    for (std::uint32_t at = nodes_[top].first_child; at != no_index;
         at = after(at, top, [&] { ancestors_.pop_back(); })) {
        const bool also_jumped = ancestors_.back().jumped || nodes_[at].jumped;
        const Affine placed = ancestors_.back().world * take_local(at).affine();
        prefetch(nodes_[std::min(at + 4, nodes_.size() - 1)]);
        const CullSphere sphere = world.show(nodes_[at].object, placed, also_jumped);
        reach = std::max(reach, glm::distance(glm::dvec3(sphere.center), center) + sphere.radius);
        if (nodes_[at].first_child != no_index) {
            ancestors_.push_back({placed, also_jumped});
        }
    }
    // The spheres' centres were rounded to floats.
    return reach + glm::length(center) * 0x1p-22;
}

void Hierarchy::catch_up(World& world, Tree& tree) {
    show_descendants(world, tree.root, false);
    tree.behind = tree.parked = false;
}

void Hierarchy::park(World& world, Tree& tree) {
    if (std::exchange(tree.parked, true)) {
        return;
    }
    for (std::uint32_t at = nodes_[tree.root].first_child; at != no_index;
         at = after(at, tree.root, [] {})) {
        world.park(nodes_[at].object);
    }
}

} // namespace stillframe
