// The edits that pose objects, and the bounds that follow from them.

#include <stillframe/scene/scene.hpp>

#include "animation/pose_evaluator.hpp"
#include "scene/edit_checks.hpp"

#include <algorithm>

namespace stillframe {
namespace {

Result<const Shape*> shape_to_pose(const World& world, ObjectId id) {
    STILLFRAME_TRY(check_object(world, id));
    const std::uint32_t shape = world.objects.seat(id.index).record().shape;
    if (shape == no_index) {
        return fail(ErrorCode::InvalidArgument, "object {} draws nothing, so it has no pose",
                    id.index);
    }
    return &world.catalog.shape(shape);
}

Result<const Model*> model_to_pose(const World& world, ObjectId id) {
    const auto shape = shape_to_pose(world, id);
    STILLFRAME_TRY(shape);
    if (!(*shape)->model) {
        return fail(
            ErrorCode::InvalidArgument,
            "object {} is a lone mesh, with no joints or clips: give it a palette, or spawn "
            "a model",
            id.index);
    }
    return (*shape)->model.get();
}

PoseSubject subject_of(World& world, ObjectId id) {
    return world.catalog.subject(world.objects.seat(id.index).record().shape);
}

template <class Setter, class... Args>
Result<> set(World& world, ObjectId id, Setter setter, const Args&... args) {
    PoseState& state = world.character_of(id.index);
    if ((state.*setter)(subject_of(world, id), args..., world.hierarchy.step())) {
        world.refresh(id.index);
    }
    return {};
}

} // namespace

Result<> Scene::set_animation(ObjectId id, const Animation& animation) {
    return set_animations({&id, 1}, {&animation, 1});
}

Result<> Scene::set_animations(std::span<const ObjectId> ids,
                               std::span<const Animation> animations) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_batch_sizes(ids.size(), animations.size()));
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const auto model = model_to_pose(*world_, ids[i]);
        STILLFRAME_TRY(model);
        STILLFRAME_TRY(about(ids[i], check_animation(**model, animations[i])));
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        STILLFRAME_TRY(set(*world_, ids[i], &PoseState::set_animation, animations[i]));
    }
    return {};
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const float> weights) {
    STILLFRAME_TRY(check_editable(*world_));
    const auto shape = shape_to_pose(*world_, id);
    STILLFRAME_TRY(shape);
    STILLFRAME_TRY(about(id, check_morph_weights(subject_of(*world_, id), weights)));
    return set(*world_, id, &PoseState::set_morph_weights, weights);
}

Result<> Scene::set_pose(ObjectId id, std::span<const Matrix3x4> joints) {
    STILLFRAME_TRY(check_editable(*world_));
    const auto model = model_to_pose(*world_, id);
    STILLFRAME_TRY(model);
    STILLFRAME_TRY(about(id, check_pose(**model, joints)));
    return set(*world_, id, &PoseState::set_pose, joints);
}

Result<> Scene::set_palette(ObjectId id, std::span<const Matrix3x4> palette, const Box& bounds) {
    STILLFRAME_TRY(check_editable(*world_));
    const auto shape = shape_to_pose(*world_, id);
    STILLFRAME_TRY(shape);
    STILLFRAME_TRY(about(id, check_palette(subject_of(*world_, id), palette, bounds)));
    return set(*world_, id, &PoseState::set_palette, palette, bounds);
}

} // namespace stillframe
