#include "extract/plan/spaces.hpp"

namespace stillframe {
namespace {

const Space world_space;

} // namespace

void Spaces::start(const SceneObjects& scene, const Hierarchy& hierarchy) {
    scene_ = &scene;
    hierarchy_ = &hierarchy;
    posed_ = no_index;
    resolved_.clear();
    places_.resize(key_of_socket(hierarchy.socket_limit()));
}

const Space& Spaces::resolve(std::uint32_t node) {
    path_.clear();
    std::uint32_t known = node;
    while (known != no_index && !is_resolved(known) &&
           !scene_->objects.slot((*hierarchy_)[known].object).is(&Page::resting)) {
        path_.push_back(known);
        known = hierarchy_->parent_node_of((*hierarchy_)[known].object);
    }
    for (std::size_t left = path_.size(); left > 0; --left) {
        const std::uint32_t next = path_[left - 1];
        const std::uint32_t object = (*hierarchy_)[next].object;
        keep(next, (known == no_index ? world_space : enter(object)).inner(shown(object)));
        known = next;
    }
    return of_node(node);
}

const Space& Spaces::resolve_around(std::uint32_t child) {
    resolve(hierarchy_->parent_node_of(child));
    return enter(child);
}

inline const Space& Spaces::keep(std::uint32_t key, const Space& space) {
    places_[key] = resolved_.count();
    Resolved& kept = *resolved_.extend(1);
    kept.key = key;
    return kept.space = space;
}

const Space& Spaces::enter(std::uint32_t child) {
    const auto [page, lane] = scene_->objects.slot(child);
    const std::uint32_t socket = hierarchy_->socket_of(child);
    if (socket == no_index || is_resolved(key_of_socket(socket))) {
        return around_child(page, lane);
    }
    const std::uint32_t node = page.links->parents[lane];
    const std::uint32_t carrier = (*hierarchy_)[node].object;
    const Record& record = scene_->record_of({carrier});
    const Model& model = *scene_->shapes[record.shape].model();
    if (std::exchange(posed_, carrier) != carrier) {
        evaluator_.reserve(model);
        evaluator_.evaluate(model, {scene_->pose_of(record)}, scene_->blend);
    }
    const Placement joint(evaluator_.joint(model, hierarchy_->socket(socket).joint).affine());
    return keep(key_of_socket(socket), of_node(node).inner(joint));
}

std::optional<Sphere> Spaces::riding_bounds(std::uint32_t object, double radius) {
    std::uint32_t top_rider = no_index;
    for (std::uint32_t at = hierarchy_->socket_limit() > 0 ? object : no_index; at != no_index;
         at = hierarchy_->parent_of(at)) {
        top_rider = hierarchy_->socket_of(at) != no_index ? at : top_rider;
    }
    if (top_rider == no_index) {
        return std::nullopt;
    }
    const std::uint32_t carrier = hierarchy_->parent_of(top_rider);
    for (; object != carrier; object = hierarchy_->parent_of(object)) {
        const Placement local = shown(object);
        radius = glm::length(local.position()) + radius * local.stretch();
        if (const std::uint32_t socket = hierarchy_->socket_of(object); socket != no_index) {
            const JointReach& joint = hierarchy_->socket(socket).reach;
            radius = joint.distance + radius * joint.stretch;
        }
    }
    const Space& space = resolve(hierarchy_->node_of(carrier));
    return Sphere{space.position(), radius * space.stretch() * (1.0 + 0x1p-20)};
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
    const auto [page, lane] = scene_->objects.slot(object);
    const StepBlend blend = scene_->blend;
    if (blend.share < 1.0F && has_lane(page.blending(blend.step), lane)) {
        return blend_placements(page.previous(lane), page.current(lane), blend.share);
    }
    return page.current(lane);
}

Space Spaces::around(std::uint32_t object) {
    return hierarchy_->parent_node_of(object) == no_index ? Space{} : resolve_around(object);
}

} // namespace stillframe
