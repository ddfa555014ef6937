#include "extract/model/editor.hpp"

#include "support/results.hpp"

namespace stillframe::test {
namespace {

constexpr float most_weight = 2.0F;

bool has_joints(const ListedObject& object) {
    return object.model && !object.model->model->desc().joints.empty();
}

bool is_deformable_mesh(const ListedObject& object) {
    return object.mesh && object.mesh->mesh->desc().influences > 0;
}

/// A palette says nothing of where rigid parts on joints should be.
bool takes_a_palette(const ListedObject& object) {
    return is_deformable_mesh(object) ||
           (has_joints(object) &&
            std::ranges::none_of(object.model->model->desc().parts,
                                 [](const Part& part) { return part.skin == no_index; }));
}

/// What a host would give as bounds: they hold the object under any of the weights used here.
Box bounds_under(const ListedObject& object, std::span<const Matrix3x4> palette) {
    Box rest = object.mesh ? object.mesh->mesh->bounds() : Box{};
    for (std::size_t i = 0; object.model && i < object.materials.size(); ++i) {
        rest.add(object.model->model->desc().parts[i].mesh->bounds());
    }
    const double growth = targets_of_a_mesh * most_weight * morph_reach;
    Box bounds;
    for (const Matrix3x4& joint : palette) {
        bounds.add(Box{rest.min - growth, rest.max + growth}.transformed(joint.affine()));
    }
    return bounds;
}

} // namespace

Animation Editor::random_animation() {
    const auto playback = [&] {
        return Playback{dice_.below(2), dice_.between(-1, 5), Ending(dice_.below(2))};
    };
    if (dice_.one_in(10)) {
        return {};
    }
    return dice_.one_in(2) ? Animation{playback()}
                           : Animation{playback(), playback(), dice_.between(0.05F, 0.95F)};
}

/// All are mirrored or none is, and they lie well outside the model's own bounds.
std::vector<Matrix3x4> Editor::random_joints(const Model& model) {
    const Affine root(dice_.transform(30));
    std::vector joints = ok(evaluate_pose(model, random_animation())).joints;
    for (Matrix3x4& joint : joints) {
        joint = Matrix3x4::from(root * joint.affine());
    }
    return joints;
}

void Editor::pose_changed(ListedObject& object) {
    object.pose.changed = stepping_;
    if (stepping_ && !object.placement.affine && dice_.one_in(2)) {
        teleport(object, object.placement.transform);
    }
}

void Editor::start_clips() {
    for (int i = 0; i < 8; ++i) {
        if (ListedObject* object = any(has_joints)) {
            GivenPose& pose = object->pose;
            pose.animation = random_animation();
            pose.joints.clear();
            pose.palette.clear();
            note(fmt::format("set_animation {}: clips {} and {}, fade {}", object->name,
                             int(pose.animation.playing.clip), int(pose.animation.fading_in.clip),
                             pose.animation.fade));
            ok(scene.set_animation(object->id, pose.animation));
            pose_changed(*object);
        }
    }
}

void Editor::play_on() {
    std::vector<ObjectId> ids;
    std::vector<Animation> animations;
    std::string names;
    for (const auto& object : list) {
        GivenPose& pose = object->pose;
        if (pose.animation.playing.clip == no_index || dice_.one_in(5)) {
            continue;
        }
        if (stepping_ && !pose.before) {
            pose.before = pose.animation;
        }
        const Animation from = pose.before.value_or(pose.animation);
        if (!pose.changed) {
            pose.animation.playing.time = from.playing.time + dice_.between(0.01F, 0.1F);
            pose.animation.fading_in.time = from.fading_in.time + dice_.between(0.01F, 0.1F);
            pose.animation.fade = from.fade * (1.0F + 0.2F * (1.0F - from.fade));
        }
        ids.push_back(object->id);
        animations.push_back(pose.animation);
        names += " " + object->name;
    }
    if (!ids.empty()) {
        note("set_animations, a little later:" + names);
        ok(scene.set_animations(ids, animations));
    }
}

void Editor::give_joints() {
    for (int i = 0; i < 3; ++i) {
        if (ListedObject* object = any(has_joints)) {
            object->pose.animation = {};
            object->pose.palette.clear();
            object->pose.joints = random_joints(*object->model->model);
            note("set_pose " + object->name);
            ok(scene.set_pose(object->id, object->pose.joints));
            pose_changed(*object);
        }
    }
}

void Editor::set_palette(ListedObject& object, std::vector<Matrix3x4> palette) {
    const Box bounds = dice_.one_in(10) ? Box::unbounded() : bounds_under(object, palette);
    note("set_palette " + object.name);
    ok(scene.set_palette(object.id, palette, bounds));
    object.pose.animation = {};
    object.pose.joints.clear();
    object.pose.palette = std::move(palette);
}

void Editor::give_palette() {
    for (int i = 0; i < 3; ++i) {
        ListedObject* object = any(takes_a_palette);
        if (object == nullptr) {
            return;
        }
        std::vector<Matrix3x4> palette;
        if (object->model) {
            palette = palettes_of(*object->model->model, random_joints(*object->model->model));
        } else {
            const Affine root(dice_.transform(30));
            for (std::uint32_t joint = 0; joint < joints_of_a_mesh; ++joint) {
                palette.push_back(Matrix3x4::from(root * Affine(unmirrored_transform(dice_, 2))));
            }
        }
        set_palette(*object, palette);
        pose_changed(*object);
    }
}

void Editor::give_weights() {
    for (int i = 0; i < 3; ++i) {
        ListedObject* object =
            any([](auto& one) { return has_joints(one) || is_deformable_mesh(one); });
        if (object == nullptr) {
            return;
        }
        std::vector<float>& weights = object->pose.weights;
        weights.resize(dice_.one_in(4) ? 0
                       : object->model ? object->model->model->desc().morph_weights.size()
                                       : targets_of_a_mesh);
        for (float& weight : weights) {
            weight = dice_.between(-most_weight, most_weight);
        }
        note(fmt::format("set_morph_weights {}: {} of them", object->name, weights.size()));
        ok(scene.set_morph_weights(object->id, weights));
        if (!object->pose.palette.empty()) {
            set_palette(*object, object->pose.palette); // The bounds are the host's to keep right.
        }
        pose_changed(*object);
    }
}

} // namespace stillframe::test
