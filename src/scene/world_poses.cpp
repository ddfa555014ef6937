// What the world knows of joints: where they are now, and how far they may carry their riders.

#include "scene/world.hpp"

namespace stillframe {

Affine World::world_of(std::uint32_t object) const {
    const ConstSlot slot = objects.slot(object);
    if (!slot.is(&Page::children)) {
        return slot.page.current(slot.lane).affine();
    }
    glm::dmat4 to_world{1.0};
    while (object != no_index) {
        const auto [page, lane] = objects.slot(object);
        to_world = matrix_of(page.current(lane)) * to_world;
        const std::uint32_t joint = hierarchy.joint_of(object);
        object = hierarchy.parent_of(object);
        if (joint != no_index) {
            const Model& model = *shape_of(object).model();
            evaluator_.evaluate(model, {state_of(object)}, {});
            to_world = matrix_of(Placement(evaluator_.joint(model, joint).affine())) * to_world;
        }
    }
    return Affine(to_world);
}

void World::evaluate_pose(std::uint32_t object, Pose& pose, std::vector<Matrix3x4>& palette) const {
    const PoseSubject subject = shapes.subject_of(shape_of(object));
    const Model* model = subject.model;
    const PoseState at_rest;
    const PoseState& state = state_of(object) != nullptr ? *state_of(object) : at_rest;
    pose.joints.resize(model != nullptr ? model->desc().joints.size() : 0);
    pose.morph_weights.resize(state.weight_count(subject));
    palette.resize(state.palette_size(subject));
    const PoseJob job{&state, palette.data(), pose.morph_weights.data()};
    if (model == nullptr) {
        evaluator_.evaluate(nullptr, {&job, 1}, {});
    } else {
        evaluator_.reserve(*model);
        evaluator_.evaluate(*model, job, {});
        for (std::size_t joint = 0; joint < pose.joints.size(); ++joint) {
            pose.joints[joint] = evaluator_.joint(*model, joint);
        }
    }
    find_hidden_parts(object, pose.hidden_parts);
}

void World::find_hidden_parts(std::uint32_t object, std::vector<std::uint32_t>& parts) const {
    parts.clear();
    if (!objects.slot(object).is(&Page::has_components)) {
        return;
    }
    const std::span choices = part_choices_of(object);
    for (const PartChoice& choice : choices) {
        if (!choice.visible) {
            parts.push_back(choice.part);
        }
    }
    if (const Model* model = shape_of(object).model()) {
        sample_visibility(*model, animation_of(object), choices, shown_);
        for (std::size_t i = 0; i < shown_.size(); ++i) {
            if (shown_[i] <= least_shown) {
                parts.push_back(model->rig().driven_parts[i]);
            }
        }
        std::ranges::sort(parts);
        parts.erase(std::ranges::unique(parts).begin(), parts.end());
    }
}

std::span<const PartChoice> World::part_choices_of(std::uint32_t object) const {
    const PartChoices* chosen = part_choices.find(objects.handle(object));
    return chosen != nullptr ? chosen->choices() : std::span<const PartChoice>{};
}

const PoseState* World::state_of(std::uint32_t object) const {
    const std::uint32_t pose = objects.slot(object).record().pose;
    return pose == no_index ? nullptr : &poses[pose];
}

AnimationMoment World::animation_of(std::uint32_t object, StepBlend blend) const {
    const PoseState* state = state_of(object);
    return state != nullptr ? state->animation_at(blend) : AnimationMoment{};
}

void World::refit_riders(std::uint32_t object) {
    hierarchy.for_each_rider(object, [&](std::uint32_t rider) { fit_socket(rider); });
}

void World::fit_socket(std::uint32_t rider) {
    const std::uint32_t carrier = hierarchy.parent_of(rider);
    const PoseSubject subject = shapes.subject_of(shape_of(carrier));
    const PoseState* state = state_of(carrier);
    const std::uint32_t joint = hierarchy.joint_of(rider);
    hierarchy.set_joint_reach(rider, state != nullptr
                                         ? state->reach_of(subject, joint)
                                         : subject.bounds->reach_of(*subject.model, {}, joint));
}

} // namespace stillframe
