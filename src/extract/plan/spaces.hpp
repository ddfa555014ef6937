#pragma once

#include "animation/poses/pose_evaluator.hpp"
#include "base/reused_array.hpp"
#include "extract/plan/lens.hpp"
#include "extract/scene_objects.hpp"
#include "scene/objects/hierarchy.hpp"

#include <optional>

namespace stillframe {

/// Where this frame shows objects: the blend of the last two steps, through the hierarchy and the
/// joints that objects ride on. A parent's or a joint's space is worked out when it is first
/// needed, and the scene is never written to.
class Spaces {
public:
    explicit Spaces(ArrayLedger& ledger) : resolved_(ledger), path_(ledger) {}

    /// Both must last until the frame is done.
    void start(const SceneObjects& scene, const Hierarchy& hierarchy);

    // These two are good until the next call that is not const.
    const Space& resolve(std::uint32_t node);
    /// The space that a child is placed in: its parent's, or a rider's joint's.
    const Space& resolve_around(std::uint32_t child);

    // These two are safe on any thread, for what rests or has been resolved in this frame.
    [[nodiscard]] const Space& of_node(std::uint32_t node) const {
        return is_resolved(node) ? resolved_[places_[node]].space : (*hierarchy_)[node].space;
    }
    [[nodiscard]] const Space& around_child(const Page& page, std::uint32_t lane) const {
        return has_lane(page.links->riders, lane)
                   ? resolved_[places_[key_of_socket(page.links->sockets[lane])]].space
                   : of_node(page.links->parents[lane]);
    }

    [[nodiscard]] Space of_object(std::uint32_t object);
    /// For a camera or a light, whose own scale is ignored. It is not finite if a matrix, or an
    /// ancestor, has flattened it.
    [[nodiscard]] Viewpoint viewpoint_of(std::uint32_t object);
    /// If it would take a pose to place the object: a sphere that holds all within `radius` of its
    /// pivot, in its own space, whatever the poses are.
    [[nodiscard]] std::optional<Sphere> riding_bounds(std::uint32_t object, double radius);

private:
    /// A key is a node, or else a socket, counted on from the last node.
    struct Resolved {
        std::uint32_t key = no_index;
        Space space;
    };

    [[nodiscard]] std::uint32_t key_of_socket(std::uint32_t socket) const {
        return hierarchy_->node_limit() + socket;
    }
    [[nodiscard]] bool is_resolved(std::uint32_t key) const {
        return places_[key] < resolved_.size() && resolved_[places_[key]].key == key;
    }
    const Space& keep(std::uint32_t key, const Space& space);
    /// For a child whose parent rests or has been resolved.
    const Space& enter(std::uint32_t child);
    /// In its parent's space.
    [[nodiscard]] Placement shown(std::uint32_t object) const;
    [[nodiscard]] Space around(std::uint32_t object);

    const SceneObjects* scene_ = nullptr;
    const Hierarchy* hierarchy_ = nullptr;
    ReusedArray<Resolved> resolved_;
    std::vector<std::uint32_t> places_; ///< By key. Trusted only where `resolved_` agrees.
    ReusedArray<std::uint32_t> path_;
    PoseEvaluator evaluator_;
    std::uint32_t posed_ = no_index; ///< The object whose joints the evaluator holds.
};

} // namespace stillframe
