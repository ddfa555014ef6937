#include "extract/plan/spaces.hpp"

namespace stillframe {

void Spaces::start(const ObjectStore& objects, const Hierarchy& hierarchy, float blend) {
    objects_ = &objects;
    hierarchy_ = &hierarchy;
    blend_ = blend;
    resolved_.clear();
    places_.resize(hierarchy.node_limit());
}

const Space& Spaces::resolve(std::uint32_t node) {
    path_.clear();
    std::uint32_t known = node;
    while (known != no_index && !is_resolved(known) &&
           !objects_->slot((*hierarchy_)[known].object).is(&Page::resting)) {
        path_.push_back(known);
        known = hierarchy_->parent_node_of((*hierarchy_)[known].object);
    }
    for (std::size_t left = path_.size(); left > 0; --left) {
        const std::uint32_t next = path_[left - 1];
        const Placement local = shown((*hierarchy_)[next].object);
        places_[next] = resolved_.count();
        resolved_.push_back({next, (known == no_index ? Space{} : of_node(known)).inner(local)});
        known = next;
    }
    return of_node(node);
}

Space Spaces::of_object(std::uint32_t object) {
    return around(object).inner(shown(object));
}

Viewpoint Spaces::viewpoint_of(std::uint32_t object) {
    const Placement local = shown(object);
    const Space outer = around(object);
    return {outer.apply(local.position()),
            facing_of(glm::mat3(outer.to_world) * local.unscaled_basis())};
}

Placement Spaces::shown(std::uint32_t object) const {
    const auto [page, lane] = objects_->slot(object);
    if (blend_ < 1.0F && has_lane(page.blending(objects_->step()), lane)) {
        return blend_placements(page.previous(lane), page.current(lane), blend_);
    }
    return page.current(lane);
}

Space Spaces::around(std::uint32_t object) {
    const std::uint32_t parent = hierarchy_->parent_node_of(object);
    return parent == no_index ? Space{} : resolve(parent);
}

} // namespace stillframe
