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

template <class T>
Result<> check_numbers(ObjectId id, std::string_view kind, std::span<const T> given,
                       std::size_t needed) {
    if (given.size() != needed) {
        return fail(ErrorCode::OutOfRange, "object {} takes {} {}, and was given {}", id.index,
                    needed, kind, given.size());
    }
    if (!all_finite(given)) {
        return fail(ErrorCode::NotFinite, "object {}: its {} have NaN or infinity", id.index, kind);
    }
    return {};
}

void set_bounds(World& world, std::uint32_t object, const Sphere& bounds) {
    if (std::exchange(world.character_of(object).bounds, bounds) != bounds) {
        world.refresh(object);
    }
}

/// For bounds that differ in every frame. New ones void what is known of the object's visibility,
/// so the old are kept while they hold the new and are not much too large.
void set_bounds_with_slack(World& world, std::uint32_t object, const Sphere& needed) {
    const Sphere& held = world.character_of(object).bounds;
    const bool holds = glm::distance(held.center, needed.center) + needed.radius <= held.radius;
    if (!holds || held.radius > 2.0 * needed.radius) {
        set_bounds(world, object, {needed.center, needed.radius * 1.2});
    }
}

void fit_bounds(World& world, std::uint32_t object) {
    Character& character = world.character_of(object);
    const std::uint32_t shape = world.objects.seat(object).record().shape;
    const Model* model = world.catalog.shape(shape).model.get();
    ReachSolver& solver = world.catalog.solver();
    if (character.source == PoseSource::HostPalette) {
        return;
    }
    if (model == nullptr) {
        const Mesh& mesh = world.catalog.mesh_of(world.catalog.shape(shape), 0);
        set_bounds(world, object,
                   morphed_sphere(mesh, character.weight_range.value_or(Interval{})));
    } else if (character.source == PoseSource::HostJoints) {
        if (character.riders.empty()) {
            const std::span riders = solver.of_joints(*model, character.weight_range);
            character.riders.assign(riders.begin(), riders.end());
        }
        set_bounds_with_slack(world, object,
                              pose_sphere(character.riders, character.host_matrices));
    } else {
        const ClipPair clips = ClipPair::of(character.animation);
        set_bounds(world, object,
                   character.weight_range ? solver.of_clips(*model, clips, character.weight_range)
                                          : world.catalog.reach(shape, clips));
    }
}

void animate(World& world, std::uint32_t object, const Animation& animation) {
    Character& character = world.character_of(object);
    const bool same_reach = character.source == PoseSource::Clips &&
                            ClipPair::of(character.animation) == ClipPair::of(animation);
    if (std::exchange(character.step, world.hierarchy.step()) != world.hierarchy.step()) {
        character.before_step = character.animation;
    }
    character.source = PoseSource::Clips;
    character.animation = animation;
    if (!same_reach) {
        fit_bounds(world, object);
    }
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
        animate(*world_, ids[i].index, animations[i]);
    }
    return {};
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const float> weights) {
    STILLFRAME_TRY(check_editable(*world_));
    const auto shape = shape_to_pose(*world_, id);
    STILLFRAME_TRY(shape);
    std::optional<Interval> range;
    if (!weights.empty()) {
        STILLFRAME_TRY(
            check_numbers(id, "morph weights", weights, world_->catalog.weight_count(**shape)));
        const auto [least, most] = std::ranges::minmax(weights);
        range = world_->character_of(id.index).weight_range.value_or(Interval{0.0F, 1.0F});
        range->add({least, most});
    }
    Character& character = world_->character_of(id.index);
    character.host_weights.assign(weights.begin(), weights.end());
    if (std::exchange(character.weight_range, range) != range) {
        character.riders.clear();
        fit_bounds(*world_, id.index);
    }
    return {};
}

Result<> Scene::set_pose(ObjectId id, std::span<const Matrix3x4> joints) {
    STILLFRAME_TRY(check_editable(*world_));
    const auto model = model_to_pose(*world_, id);
    STILLFRAME_TRY(model);
    STILLFRAME_TRY(check_numbers(id, "joint matrices", joints, (*model)->desc().joints.size()));
    Character& character = world_->character_of(id.index);
    character.source = PoseSource::HostJoints;
    character.host_matrices.assign(joints.begin(), joints.end());
    fit_bounds(*world_, id.index);
    return {};
}

Result<> Scene::set_palette(ObjectId id, std::span<const Matrix3x4> palette, const Box& bounds) {
    STILLFRAME_TRY(check_editable(*world_));
    const auto shape = shape_to_pose(*world_, id);
    STILLFRAME_TRY(shape);
    const ModelRef& model = (*shape)->model;
    const std::size_t read = model ? model->rig().palette_size
                                   : world_->catalog.mesh_of(**shape, 0).joint_bounds().size();
    if (read == 0) {
        return fail(ErrorCode::InvalidArgument, "object {} has no skin to give a palette",
                    id.index);
    }
    // A lone mesh may use only the start of its host's skeleton.
    const std::size_t needed = model ? read : std::max(read, palette.size());
    STILLFRAME_TRY(check_numbers(id, "palette matrices", palette, needed));
    if (bounds != Box::unbounded() && (bounds.empty() || !is_finite(bounds.size()))) {
        return fail(ErrorCode::NotFinite,
                    "object {}: its bounds must be a finite box, or Box::unbounded()", id.index);
    }
    Character& character = world_->character_of(id.index);
    character.source = PoseSource::HostPalette;
    character.host_matrices.assign(palette.begin(), palette.end());
    set_bounds_with_slack(*world_, id.index, Sphere::around(bounds));
    return {};
}

} // namespace stillframe
