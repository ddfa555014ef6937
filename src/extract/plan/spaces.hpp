#pragma once

#include "base/reused_array.hpp"
#include "extract/plan/lens.hpp"
#include "scene/objects/hierarchy.hpp"

namespace stillframe {

/// Where this frame shows objects: the blend of the last two steps, through the hierarchy. A
/// parent's space is worked out when it is first needed, and the scene is never written to.
class Spaces {
public:
    explicit Spaces(ArrayLedger& ledger) : resolved_(ledger), path_(ledger) {}

    void start(const ObjectStore& objects, const Hierarchy& hierarchy, float blend);

    /// Good until the next call that is not const.
    const Space& resolve(std::uint32_t node);
    /// For a node that rests, or has been resolved in this frame. Safe on any thread.
    [[nodiscard]] const Space& of_node(std::uint32_t node) const {
        return is_resolved(node) ? resolved_[places_[node]].space : (*hierarchy_)[node].space;
    }

    [[nodiscard]] Space of_object(std::uint32_t object);
    /// For a camera or a light, whose own scale is ignored. It is not finite if a matrix, or an
    /// ancestor, has flattened it.
    [[nodiscard]] Viewpoint viewpoint_of(std::uint32_t object);

private:
    struct Resolved {
        std::uint32_t node = no_index;
        Space space;
    };

    [[nodiscard]] bool is_resolved(std::uint32_t node) const {
        return places_[node] < resolved_.size() && resolved_[places_[node]].node == node;
    }
    /// In its parent's space.
    [[nodiscard]] Placement shown(std::uint32_t object) const;
    [[nodiscard]] Space around(std::uint32_t object);

    const ObjectStore* objects_ = nullptr;
    const Hierarchy* hierarchy_ = nullptr;
    float blend_ = 1.0F;
    ReusedArray<Resolved> resolved_;
    std::vector<std::uint32_t> places_; ///< By node. Trusted only where `resolved_` agrees.
    ReusedArray<std::uint32_t> path_;
};

} // namespace stillframe
