#include "scene/hierarchy.hpp"

namespace stillframe {

std::uint32_t Hierarchy::add(std::uint32_t object, const Placement& local) {
    return nodes_.add({.local = local, .object = object});
}

void Hierarchy::remove(std::uint32_t node) {
    detach(node);
    forget_tree(node);
    nodes_.remove(node);
}

void Hierarchy::detach(std::uint32_t node) {
    Node& child = nodes_[node];
    if (child.parent == no_index) {
        return;
    }
    std::uint32_t& first = nodes_[child.parent].first_child;
    nodes_[child.next != no_index ? child.next : first].previous = child.previous;
    (node == first ? first : nodes_[child.previous].next) = child.next;
    child.parent = child.next = child.previous = no_index;
}

// Children go last, so that a tree made from the top down is resolved in the order that it lies in
// memory.
void Hierarchy::set_parent(std::uint32_t node, std::uint32_t parent) {
    detach(node);
    forget_tree(node);
    if (parent != no_index) {
        std::uint32_t& first = nodes_[parent].first_child;
        if (first == no_index) {
            first = node;
        } else {
            nodes_[node].previous = nodes_[first].previous;
            nodes_[nodes_[first].previous].next = node;
        }
        nodes_[first].previous = node;
        nodes_[node].parent = parent;
    }
    jump(node, nodes_[node].local);
}

bool Hierarchy::is_within(std::uint32_t node, std::uint32_t ancestor) const {
    if (nodes_[ancestor].first_child == no_index) {
        return node == ancestor;
    }
    while (node != no_index && node != ancestor) {
        node = nodes_[node].parent;
    }
    return node == ancestor;
}

void Hierarchy::move(std::uint32_t node, const Placement& local) {
    if (nodes_[node].step != step_) {
        nodes_[node].step = step_;
        nodes_[node].blends = true;
        before_step_.resize(nodes_.size());
        before_step_[node] = nodes_[node].local;
        blending_.push_back(node);
    }
    nodes_[node].local = local;
    mark_dirty(node);
}

void Hierarchy::jump(std::uint32_t node, const Placement& local) {
    nodes_[node].local = local;
    nodes_[node].step = step_;
    nodes_[node].blends = false;
    nodes_[node].jumped = true;
    mark_dirty(node);
}

Affine Hierarchy::world(std::uint32_t node) const {
    Affine world = nodes_[node].local.affine();
    for (std::uint32_t at = nodes_[node].parent; at != no_index; at = nodes_[at].parent) {
        world = nodes_[at].local.affine() * world;
    }
    return world;
}

void Hierarchy::begin_step() {
    for (const std::uint32_t node : blending_) {
        if (std::exchange(nodes_[node].blends, false)) {
            mark_dirty(node);
        }
    }
    blending_.clear();
    ++step_;
}

void Hierarchy::mark_dirty(std::uint32_t node) {
    if (!std::exchange(nodes_[node].dirty, true)) {
        dirty_.push_back(node);
    }
}

} // namespace stillframe
