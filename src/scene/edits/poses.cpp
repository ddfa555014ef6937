// The edits that pose objects.

#include <stillframe/scene/scene.hpp>

#include "animation/poses/pose_evaluator.hpp"
#include "scene/edits/checks.hpp"

namespace stillframe {
namespace {

Result<PoseSubject> subject_to_pose(const World& world, ObjectId id) {
    STILLFRAME_TRY(check_object(world, id));
    if (world.objects.slot(id.index).record().shape == no_index) {
        return fail(ErrorCode::InvalidArgument, "object {} draws nothing, so it has no pose",
                    id.index);
    }
    return world.shapes.subject_of(world.shape_of(id.index));
}

Result<PoseSubject> model_to_pose(const World& world, ObjectId id) {
    Result<PoseSubject> subject = subject_to_pose(world, id);
    if (subject && subject->model == nullptr) {
        return fail(ErrorCode::InvalidArgument,
                    "object {} is a lone mesh, with no joints or clips: give it a palette, or "
                    "spawn a model",
                    id.index);
    }
    return subject;
}

/// Makes a change that has been checked. `change(pose, step)` says whether the bounds changed.
template <class Change>
void change_pose(World& world, std::uint32_t object, const Change& change) {
    if (change(world.pose_of(object), world.objects.step())) {
        world.refit_pose(object);
    }
    world.refit_riders(object);
}

} // namespace

Result<> Scene::set_animation(ObjectId id, const Animation& animation) {
    return set_animations({&id, 1}, {&animation, 1});
}

Result<> Scene::set_animations(std::span<const ObjectId> ids,
                               std::span<const Animation> animations) {
    World& world = *world_;
    const auto subject_of = [&](ObjectId id) {
        return world.shapes.subject_of(world.shape_of(id.index));
    };
    return editing(world, [&]() -> Result<> {
        STILLFRAME_TRY(check_batch_sizes(ids.size(), animations.size()));
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Model* model =
                world.objects.contains(ids[i]) ? world.model_of(ids[i].index) : nullptr;
            if (model == nullptr) [[unlikely]] {
                return Failure(model_to_pose(world, ids[i]).error());
            }
            if (const Result<> checked = check_animation(*model, animations[i]); !checked) {
                return about(ids[i], checked);
            }
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            world.pose_of(ids[i].index).reserve_animation(subject_of(ids[i]), animations[i]);
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const std::uint32_t object = ids[i].index;
            const PoseChange change = world.pose_of(object).set_animation(
                subject_of(ids[i]), animations[i], world.objects.step());
            if (change == PoseChange::Bounds) {
                world.refit_pose(object);
            }
            if (change != PoseChange::None) {
                world.refit_riders(object);
            }
        }
        return {};
    });
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const float> weights) {
    return editing(*world_, [&]() -> Result<> {
        const auto subject = subject_to_pose(*world_, id);
        STILLFRAME_TRY(subject);
        STILLFRAME_TRY(about(id, check_morph_weights(*subject, weights)));
        change_pose(*world_, id.index, [&](PoseState& pose, std::uint32_t step) {
            return pose.set_morph_weights(*subject, weights, step);
        });
        return {};
    });
}

Result<> Scene::set_pose(ObjectId id, std::span<const Matrix3x4> joints) {
    return editing(*world_, [&]() -> Result<> {
        const auto subject = model_to_pose(*world_, id);
        STILLFRAME_TRY(subject);
        STILLFRAME_TRY(about(id, check_pose(*subject->model, joints)));
        change_pose(*world_, id.index, [&](PoseState& pose, std::uint32_t step) {
            return pose.set_pose(*subject, joints, step);
        });
        return {};
    });
}

Result<> Scene::set_palette(ObjectId id, std::span<const Matrix3x4> palette, const Box& bounds) {
    return editing(*world_, [&]() -> Result<> {
        const auto subject = subject_to_pose(*world_, id);
        STILLFRAME_TRY(subject);
        STILLFRAME_TRY(about(id, check_palette(*subject, palette, bounds)));
        change_pose(*world_, id.index, [&](PoseState& pose, std::uint32_t step) {
            return pose.set_palette(*subject, palette, bounds, step);
        });
        return {};
    });
}

Result<Pose> Scene::pose(ObjectId id) const {
    return or_out_of_memory([&]() -> Result<Pose> {
        STILLFRAME_TRY(subject_to_pose(*world_, id));
        Pose pose;
        std::vector<Matrix3x4> palette;
        world_->evaluate_pose(id.index, pose, palette);
        return pose;
    });
}

} // namespace stillframe
