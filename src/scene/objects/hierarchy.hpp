#pragma once

#include "animation/bounds/animated_bounds.hpp"
#include "base/pool.hpp"
#include "scene/objects/object_store.hpp"

#include <vector>

namespace stillframe {

/// Who is whose child. Children keep their own placements in their pages, so moving one is like
/// any other move, and moving a parent costs the same whatever lies below it. World placements are
/// worked out only for what a frame may see. Nothing here recurses, and only `set_parent`
/// allocates.
///
/// A rider is a child that is placed in the space of one of its parent's joints. Its parent's reach
/// holds it in every pose, so no joint is evaluated for a rider that is out of sight.
class Hierarchy {
public:
    /// Those children of one parent that lie in one page.
    struct Siblings {
        std::uint32_t page = 0;
        Lanes lanes = 0;
    };

    /// An object that has children.
    struct Node {
        std::uint32_t object = no_index;
        std::uint32_t child_count = 0;
        std::uint32_t awake_children = 0;
        std::uint32_t rider_count = 0;
        /// From its pivot to the far side of every descendant, in its own space. It only grows.
        float reach = 0.0F;
        std::uint32_t layers_below = 0; ///< Of all that its descendants draw. It only grows too.
        bool has_still_descendants = false;   ///< Once it is true, it stays so.
        bool is_spreading = false;            ///< Its parent has yet to hear of those two,
        std::uint32_t spreading_children = 0; ///< and it has yet to hear from this many children.
        std::uint64_t disturbed_in = 0;       ///< See `World::disturb_descendants`.
        std::vector<Siblings> children;       ///< In rising order of page.
        Space space;                          ///< While the object rests.
    };

    /// Where one rider sits.
    struct Socket {
        std::uint32_t joint = no_index;
        JointReach reach;
    };

    explicit Hierarchy(ObjectStore& objects) : objects_(objects) {}

    [[nodiscard]] const Node& operator[](std::uint32_t node) const { return nodes_[node]; }
    [[nodiscard]] Node& operator[](std::uint32_t node) { return nodes_[node]; }
    [[nodiscard]] std::uint32_t node_limit() const { return nodes_.size(); }
    /// The object's own node, or its parent's; or `no_index`.
    [[nodiscard]] std::uint32_t node_of(std::uint32_t object) const {
        const Slot slot = objects_.slot(object);
        return slot.is(&Page::parents) ? slot.page.links->nodes[slot.lane] : no_index;
    }
    [[nodiscard]] std::uint32_t parent_node_of(std::uint32_t object) const {
        const Slot slot = objects_.slot(object);
        return slot.is(&Page::children) ? slot.page.links->parents[slot.lane] : no_index;
    }
    [[nodiscard]] std::uint32_t parent_of(std::uint32_t object) const {
        const std::uint32_t node = parent_node_of(object);
        return node == no_index ? no_index : nodes_[node].object;
    }
    [[nodiscard]] const Socket& socket(std::uint32_t index) const { return sockets_[index]; }
    [[nodiscard]] std::uint32_t socket_limit() const { return sockets_.size(); }
    // Both are `no_index` unless the object is a rider.
    [[nodiscard]] std::uint32_t socket_of(std::uint32_t object) const {
        const auto [page, lane] = objects_.slot(object);
        return has_lane(page.riders(), lane) ? page.links->sockets[lane] : no_index;
    }
    [[nodiscard]] std::uint32_t joint_of(std::uint32_t object) const {
        const std::uint32_t socket = socket_of(object);
        return socket == no_index ? no_index : sockets_[socket].joint;
    }
    [[nodiscard]] bool is_within(std::uint32_t object, std::uint32_t ancestor) const;
    /// For an object whose ancestors all rest.
    [[nodiscard]] Space resting_space_of(std::uint32_t object) const;

    /// The resting nodes that have a child who is awake. Selection starts from these, as it does
    /// from objects with no parent.
    [[nodiscard]] const BitSet& anchors() const { return anchors_; }

    /// `parent` may be `no_index`. If it throws, nothing has changed. With a joint,
    /// `set_joint_reach` must follow.
    void set_parent(std::uint32_t object, std::uint32_t parent, std::uint32_t joint = no_index);
    /// The rider's ancestors grow to suit when the world next settles.
    void set_joint_reach(std::uint32_t rider, const JointReach& reach);
    /// Call it after a change of the object's layers, its parent, or whether it draws.
    void note_layers(std::uint32_t object);
    /// Call it after the object has woken or come to rest.
    void note_rest(std::uint32_t object, bool rests);

    /// Grows the parents of these children to hold them. `spread` must follow.
    void fit_children(std::uint32_t page, Lanes lanes);
    /// Passes that growth on to all ancestors, in time that follows how many there are.
    void spread();

    /// Calls `visit(siblings)` for the children of a node. It goes on to the children of those
    /// lanes that the call returns.
    template <class Visit>
    void descend(std::uint32_t top, const Visit& visit) {
        for (work_.assign(1, top); !work_.empty();) {
            const std::uint32_t node = work_.back();
            work_.pop_back();
            for (const Siblings& siblings : nodes_[node].children) {
                const Page& page = objects_.page(siblings.page);
                for (const std::uint32_t lane : EachLane(visit(siblings) & page.parents)) {
                    work_.push_back(page.links->nodes[lane]);
                }
            }
        }
    }

    /// Calls `visit(rider)` for the children that ride on the object's joints.
    template <class Visit>
    void for_each_rider(std::uint32_t object, const Visit& visit) const {
        const std::uint32_t node = node_of(object);
        if (node == no_index || nodes_[node].rider_count == 0) {
            return;
        }
        for (const auto [page, lanes] : nodes_[node].children) {
            for (const std::uint32_t lane : EachLane(lanes & objects_.page(page).riders())) {
                visit(page * page_capacity + lane);
            }
        }
    }

private:
    [[nodiscard]] std::uint32_t reserve_node(std::uint32_t parent, std::uint32_t child);
    void attach(std::uint32_t object, std::uint32_t node);
    void detach(std::uint32_t object);
    void leave_socket(std::uint32_t object);
    void update_anchor(std::uint32_t node);
    void start_spreading(std::uint32_t node);

    ObjectStore& objects_;
    Pool<Node> nodes_;
    Pool<Socket> sockets_;
    BitSet anchors_;
    // Both have room for every node.
    std::vector<std::uint32_t> work_;
    std::vector<std::uint32_t> spreading_;
};

} // namespace stillframe
