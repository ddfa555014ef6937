#include "gltf/level/posing.hpp"

#include "base/fail.hpp"
#include "gltf/level/affected.hpp"
#include "scene/edits/checks.hpp"

#include <algorithm>

namespace stillframe::gltf {
namespace {

Result<> place_animated(Scene& scene, std::span<const ObjectId> objects, const Tree& tree,
                        const AffectedObjects& affected, const Pose& pose) {
    std::vector<ObjectId> plain;
    std::vector<Transform> transforms;
    std::vector<ObjectId> others;
    std::vector<Affine> placements;
    for (const Tree::Mounted& mounted : tree.mounted) {
        if (!affected.places(mounted) || !scene.contains(objects[mounted.node])) {
            continue;
        }
        const Result<Affine> placement = placement_in(pose, mounted);
        if (placement && mounted.starts_as_node) {
            plain.push_back(objects[mounted.node]);
            transforms.push_back(placement->decomposed());
        } else if (placement) {
            // The first batch checks itself, and must not be made if this one would be refused.
            STILLFRAME_TRY(about(objects[mounted.node], check_placement(*placement)));
            others.push_back(objects[mounted.node]);
            placements.push_back(*placement);
        }
    }
    STILLFRAME_TRY(scene.set_transforms(plain, transforms));
    return scene.set_affines(others, placements);
}

} // namespace

Result<Affine> placement_in(const Pose& pose, const Tree::Mounted& mounted) {
    return pose.place(mounted.parent).inverse().map([&](const Affine& into_parent) {
        return into_parent * pose.place(mounted.own);
    });
}

Result<> pose_skin(Scene& scene, ObjectId object, const Look& look, const Pose& pose) {
    if (look.joints.empty()) {
        return {};
    }
    std::vector<Matrix3x4> joints(look.joints.size());
    std::ranges::transform(look.joints, joints.begin(),
                           [&](std::uint32_t joint) { return pose.joints[joint]; });
    return scene.set_pose(object, joints);
}

Result<> pose_level(Scene& scene, std::span<const ObjectId> objects, const Tree& tree,
                    const LevelPlan& plan, const Animation& animation) {
    const Result<Pose> pose = evaluate_pose(*plan.model, animation);
    STILLFRAME_TRY(pose);
    STILLFRAME_TRY(check_pose(*plan.model, pose->joints));
    STILLFRAME_TRY(check_morph_weights({plan.model.get()}, pose->morph_weights));
    const AffectedObjects affected(tree, plan, animation);
    STILLFRAME_TRY(place_animated(scene, objects, tree, affected, *pose));
    for (const Tree::Drawn& drawn : plan.posed) {
        const ObjectId object = objects[drawn.node];
        if (!scene.contains(object)) {
            continue;
        }
        if (affected.poses_skin(drawn.node)) {
            STILLFRAME_TRY(
                unless_replaced(pose_skin(scene, object, *plan.entries[drawn.node].look, *pose)));
        }
        if (const std::span weights =
                weights_of(drawn, tree, plan.model->desc(), pose->morph_weights);
            !weights.empty() &&
            affected.morphs(weights.data() - pose->morph_weights.data(), weights.size())) {
            STILLFRAME_TRY(unless_replaced(scene.set_morph_weights(object, weights)));
        }
        if (drawn.is_switched && affected.switches(drawn.first_part)) {
            const bool is_hidden = std::ranges::binary_search(pose->hidden_parts, drawn.first_part);
            STILLFRAME_TRY(scene.set_setting(object, &ObjectSettings::visible, !is_hidden));
        }
    }
    return {};
}

} // namespace stillframe::gltf
