#include "scene/objects/hierarchy.hpp"

#include "scene/objects/move_kernels.hpp"

#include <algorithm>
#include <limits>

namespace stillframe {
namespace {

constexpr float rounding_room = 1.0F + 0x1p-21F;

/// From a parent's origin to a little beyond the far side of a sphere in one of its joints' spaces.
/// The default joint is the parent's own space.
float reach_of(const CullSphere& sphere, const JointReach& joint) {
    const float reach =
        (joint.distance + joint.stretch * (glm::length(sphere.center) + sphere.radius)) *
        rounding_room;
    return std::isnan(reach) ? std::numeric_limits<float>::infinity() : reach;
}

auto siblings_in(std::vector<Hierarchy::Siblings>& children, std::uint32_t page) {
    return std::ranges::lower_bound(children, page, {}, &Hierarchy::Siblings::page);
}

} // namespace

bool Hierarchy::is_within(std::uint32_t object, std::uint32_t ancestor) const {
    if (node_of(ancestor) == no_index) {
        return object == ancestor;
    }
    while (object != no_index && object != ancestor) {
        object = parent_of(object);
    }
    return object == ancestor;
}

Space Hierarchy::resting_space_of(std::uint32_t object) const {
    const Slot slot = objects_.slot(object);
    const std::uint32_t parent = parent_node_of(object);
    return (parent == no_index ? Space{} : nodes_[parent].space)
        .inner(slot.page.current(slot.lane));
}

void Hierarchy::set_parent(std::uint32_t object, std::uint32_t parent, std::uint32_t joint) {
    sockets_.reserve_more(joint == no_index ? 0 : 1);
    const std::uint32_t node = parent == no_index ? no_index : reserve_node(parent, object);
    leave_socket(object);
    if (node != parent_node_of(object)) {
        detach(object);
        if (node != no_index) {
            attach(object, node);
        }
    }
    if (joint != no_index) {
        const auto [page, lane] = objects_.slot(object);
        page.links->riders |= lane_bit(lane);
        page.links->sockets[lane] = sockets_.add({joint});
        ++nodes_[node].rider_count;
    }
    note_layers(object);
}

void Hierarchy::note_layers(std::uint32_t object) {
    const Slot slot = objects_.slot(object);
    slot.page.layers_drawn.reset();
    const std::uint32_t own_node = node_of(object);
    const std::uint32_t layers = (slot.is(&Page::drawable) ? slot.record().layers : 0) |
                                 (own_node != no_index ? nodes_[own_node].layers_below : 0);
    for (std::uint32_t node = parent_node_of(object);
         node != no_index && (layers & ~nodes_[node].layers_below) != 0;
         node = parent_node_of(nodes_[node].object)) {
        nodes_[node].layers_below |= layers;
        objects_.slot(nodes_[node].object).page.layers_drawn.reset();
    }
}

void Hierarchy::leave_socket(std::uint32_t object) {
    if (const std::uint32_t socket = socket_of(object); socket != no_index) {
        const auto [page, lane] = objects_.slot(object);
        page.links->riders &= ~lane_bit(lane);
        sockets_.remove(socket);
        --nodes_[page.links->parents[lane]].rider_count;
    }
}

void Hierarchy::set_joint_reach(std::uint32_t rider, const JointReach& reach) {
    // Joints are evaluated in floats, one on top of another.
    constexpr float room = 1.0F + 1e-4F;
    sockets_[socket_of(rider)].reach = {reach.distance * room, reach.stretch * room};
    objects_.slot(rider).set(&Page::resized, true);
    objects_.changed_pages.add(rider / page_capacity);
}

/// The parent's node, with room for the child. Making the node is the last thing that can throw.
std::uint32_t Hierarchy::reserve_node(std::uint32_t parent, std::uint32_t child) {
    for (const std::uint32_t object : {parent, child}) {
        if (auto& links = objects_.slot(object).page.links; !links) {
            links = std::make_unique<Page::Links>();
        }
    }
    if (const std::uint32_t node = node_of(parent); node != no_index) {
        make_room(nodes_[node].children, nodes_[node].children.size() + 1);
        return node;
    }
    anchors_.reserve(nodes_.size() + 1);
    make_room(work_, nodes_.size() + 1);
    make_room(spreading_, nodes_.size() + 1);
    const Slot slot = objects_.slot(parent);
    Node made{.object = parent};
    made.children.reserve(1);
    if (slot.is(&Page::resting)) {
        made.space = resting_space_of(parent);
    }
    const std::uint32_t node = nodes_.add(std::move(made));
    slot.page.links->nodes[slot.lane] = node;
    slot.set(&Page::parents, true);
    return node;
}

void Hierarchy::attach(std::uint32_t object, std::uint32_t node) {
    const Slot slot = objects_.slot(object);
    Node& parent = nodes_[node];
    auto siblings = siblings_in(parent.children, object / page_capacity);
    if (siblings == parent.children.end() || siblings->page != object / page_capacity) {
        siblings = parent.children.insert(siblings, {object / page_capacity, 0});
    }
    siblings->lanes |= slot.bit();
    ++parent.child_count;
    parent.awake_children += slot.is(&Page::resting) ? 0 : 1;
    slot.page.links->parents[slot.lane] = node;
    slot.set(&Page::children, true);
    update_anchor(node);
}

void Hierarchy::detach(std::uint32_t object) {
    const std::uint32_t node = parent_node_of(object);
    if (node == no_index) {
        return;
    }
    const Slot slot = objects_.slot(object);
    Node& parent = nodes_[node];
    const auto siblings = siblings_in(parent.children, object / page_capacity);
    siblings->lanes &= ~slot.bit();
    if (siblings->lanes == 0) {
        parent.children.erase(siblings);
    }
    parent.awake_children -= slot.is(&Page::resting) ? 0 : 1;
    slot.set(&Page::children, false);
    update_anchor(node);
    if (--parent.child_count == 0) {
        objects_.slot(parent.object).set(&Page::parents, false);
        nodes_.remove(node);
    }
}

void Hierarchy::note_rest(std::uint32_t object, bool rests) {
    if (const std::uint32_t parent = parent_node_of(object); parent != no_index) {
        nodes_[parent].awake_children += rests ? -1 : 1;
        update_anchor(parent);
    }
    if (const std::uint32_t node = node_of(object); node != no_index) {
        if (rests) {
            nodes_[node].space = resting_space_of(object);
        }
        update_anchor(node);
    }
}

void Hierarchy::update_anchor(std::uint32_t node) {
    anchors_.set(node, nodes_[node].awake_children > 0 &&
                           objects_.slot(nodes_[node].object).is(&Page::resting));
}

void Hierarchy::fit_children(std::uint32_t page, Lanes lanes) {
    const Page& held = objects_.page(page);
    const Lanes riders = held.riders();
    const auto hold = [&](Lanes some, const Page::Places& places) {
        // Most of a page's children have one parent, and have stayed within its reach.
        if (count_lanes(some) > 8) {
            const std::uint32_t parent = held.links->parents[*EachLane(some)];
            some &= riders | ~within_reach(places.spheres, held.links->parents, parent,
                                           nodes_[parent].reach / rounding_room);
        }
        for (const std::uint32_t lane : EachLane(some)) {
            const std::uint32_t parent = held.links->parents[lane];
            const JointReach joint =
                has_lane(riders, lane) ? sockets_[held.links->sockets[lane]].reach : JointReach{};
            if (const float reach = reach_of(places.spheres[lane], joint);
                reach > nodes_[parent].reach) {
                nodes_[parent].reach = reach;
                start_spreading(parent);
            }
        }
    };
    const Lanes blending = held.blending(objects_.step());
    hold(lanes & (~held.flipped | blending), held.first);
    if (held.second) {
        hold(lanes & (held.flipped | blending), *held.second);
    }
    for (const std::uint32_t lane : EachLane(lanes & (held.still | held.parents))) {
        if ((has_lane(held.still, lane) || nodes_[held.links->nodes[lane]].has_still_descendants) &&
            !std::exchange(nodes_[held.links->parents[lane]].has_still_descendants, true)) {
            start_spreading(held.links->parents[lane]);
        }
    }
}

/// Marks the node and its ancestors, so that each can be dealt with once, after its children.
void Hierarchy::start_spreading(std::uint32_t node) {
    while (node != no_index && !std::exchange(nodes_[node].is_spreading, true)) {
        spreading_.push_back(node);
        node = parent_node_of(nodes_[node].object);
        if (node != no_index) {
            ++nodes_[node].spreading_children;
        }
    }
}

void Hierarchy::spread() {
    for (std::uint32_t node : spreading_) {
        while (node != no_index && nodes_[node].is_spreading &&
               nodes_[node].spreading_children == 0) {
            nodes_[node].is_spreading = false;
            const std::uint32_t object = nodes_[node].object;
            const Slot slot = objects_.slot(object);
            objects_.set_radius(object, std::max(slot.page.radii[slot.lane], nodes_[node].reach));
            node = parent_node_of(object);
            if (node != no_index) {
                fit_children(object / page_capacity, slot.bit());
                --nodes_[node].spreading_children;
            }
        }
    }
    spreading_.clear();
}

} // namespace stillframe
