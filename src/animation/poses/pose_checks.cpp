#include "animation/playback/mask_weights.hpp"
#include "animation/poses/pose_state.hpp"
#include "base/fail.hpp"
#include "base/finite.hpp"
#include "resource/models/rig.hpp"

#include <algorithm>

namespace stillframe {
namespace {

Result<> check_playback(const Model& model, const Playback& playback) {
    const ModelDesc& desc = model.desc();
    if (playback.clip != no_index && playback.clip >= desc.clips.size()) {
        return fail(ErrorCode::OutOfRange, "model {} has {} clips, and so no clip {}",
                    in_quotes(desc.name), desc.clips.size(), playback.clip);
    }
    if (!std::isfinite(playback.time)) {
        return fail(ErrorCode::NotFinite, "the clip's time is NaN or infinity");
    }
    return {};
}

Result<> check_weight(float weight) {
    if (!(weight >= 0.0F && weight <= 1.0F)) {
        return fail(ErrorCode::InvalidArgument, "its weight is {}: it must be from 0 to 1", weight);
    }
    return {};
}

Result<> check_layer(const Model& model, const ClipLayer& layer) {
    STILLFRAME_TRY(check_playback(model, layer.playback));
    if (const detail::MaskWeights* mask = layer.mask.weights();
        mask != nullptr && (mask->skeleton != model.rig().skeleton ||
                            mask->joint_count != model.rig().parents.size())) {
        return fail(ErrorCode::InvalidArgument,
                    "mask {} is for the skeleton of model {}, and model {} has another",
                    in_quotes(mask->name), in_quotes(mask->model_name),
                    in_quotes(model.desc().name));
    }
    return check_weight(layer.weight);
}

Result<> check_override(const Model& model, const JointOverride& edit) {
    STILLFRAME_TRY(check_joint_index(model, edit.joint));
    if ((edit.translation && !is_finite(*edit.translation)) ||
        (edit.rotation && !is_finite(*edit.rotation)) || (edit.scale && !is_finite(*edit.scale))) {
        return fail(ErrorCode::NotFinite, "its values for joint {} have NaN or infinity",
                    in_quotes(model.desc().joints[edit.joint].name));
    }
    if (edit.rotation && !is_rotation(*edit.rotation)) {
        return fail(ErrorCode::InvalidArgument, "its quaternion for joint {} cannot be normalised",
                    in_quotes(model.desc().joints[edit.joint].name));
    }
    return check_weight(edit.weight);
}

Result<> check_root(const Model& model, std::uint32_t joint) {
    STILLFRAME_TRY(check_joint_index(model, joint));
    if (model.rig().parents[joint] != no_index &&
        !is_finite(RootJoint::of(model, joint, false).up)) {
        return fail(ErrorCode::InvalidArgument,
                    "the joints above {} flatten it at rest, so it has no ground to travel over",
                    in_quotes(model.desc().joints[joint].name));
    }
    return {};
}

/// It stays out of line, so that an animation with none is quick to check.
[[gnu::noinline]] Result<> check_layers(const Model& model, const Animation& animation) {
    for (std::size_t i = 0; i < animation.layers.size(); ++i) {
        if (const Result<> checked = check_layer(model, animation.layers[i]); !checked) {
            return fail_in(checked.error(), "layer {}", i);
        }
    }
    if (animation.root_joint != no_index) {
        if (const Result<> checked = check_root(model, animation.root_joint); !checked) {
            return fail_in(checked.error(), "the root joint");
        }
    }
    for (std::size_t i = 0; i < animation.overrides.size(); ++i) {
        if (const Result<> checked = check_override(model, animation.overrides[i]); !checked) {
            return fail_in(checked.error(), "override {}", i);
        }
    }
    return {};
}

template <class T>
Result<> check_numbers(std::string_view kind, std::span<const T> given, std::size_t needed) {
    if (given.size() != needed) {
        return fail(ErrorCode::OutOfRange, "it takes {} {}, and was given {}", needed, kind,
                    given.size());
    }
    if (!all_finite(given)) {
        return fail(ErrorCode::NotFinite, "its {} have NaN or infinity", kind);
    }
    return {};
}

Result<> check_mounts_follow_palette(const Model& model) {
    const ModelDesc& desc = model.desc();
    for (const detail::JointMount& mount : model.rig().mounts) {
        if (mount.palette_entry == no_index) {
            return fail(ErrorCode::InvalidArgument,
                        "{} {} ({}) of model {} is mounted on joint {} ({}), which no palette "
                        "places, as no skin has an invertible bind matrix for it: use set_pose",
                        mount.is_light ? "light" : "part", mount.owner,
                        in_quotes(mount.is_light ? desc.lights[mount.owner].name
                                                 : desc.parts[mount.owner].name),
                        in_quotes(desc.name), mount.joint,
                        in_quotes(desc.joints[mount.joint].name));
        }
    }
    return {};
}

} // namespace

Result<> check_animation(const Model& model, const Animation& animation) {
    STILLFRAME_TRY(check_playback(model, animation.playing));
    STILLFRAME_TRY(check_playback(model, animation.fading_in));
    if (!(animation.fade >= 0.0F && animation.fade <= 1.0F)) {
        return fail(ErrorCode::InvalidArgument, "the fade is {}: it must be from 0 to 1",
                    animation.fade);
    }
    return has_layers(animation) ? check_layers(model, animation) : Result<>{};
}

Result<> check_joint_index(const Model& model, std::uint32_t joint) {
    if (const ModelDesc& desc = model.desc(); joint >= desc.joints.size()) {
        return fail(ErrorCode::OutOfRange, "model {} has {} joints, and so no joint {}",
                    in_quotes(desc.name), desc.joints.size(), joint);
    }
    return {};
}

Result<> check_morph_weights(const PoseSubject& subject, std::span<const float> weights) {
    const std::size_t needed = subject.model != nullptr ? subject.model->desc().morph_weights.size()
                                                        : subject.mesh->morph_bounds().size();
    return weights.empty() ? Result<>{} : check_numbers("morph weights", weights, needed);
}

Result<> check_pose(const Model& model, std::span<const Matrix3x4> joints) {
    return check_numbers("joint matrices", joints, model.desc().joints.size());
}

Result<> check_palette(const PoseSubject& subject, std::span<const Matrix3x4> palette,
                       const Box& bounds) {
    const Model* model = subject.model;
    const std::size_t read =
        model != nullptr ? model->rig().palette_size : subject.mesh->joint_bounds().size();
    if (read == 0) {
        return fail(ErrorCode::InvalidArgument, "it has no skin to give a palette");
    }
    // A lone mesh may use only the start of its host's skeleton.
    const std::size_t needed = model != nullptr ? read : std::max(read, palette.size());
    STILLFRAME_TRY(check_numbers("palette matrices", palette, needed));
    if (bounds != Box::unbounded() && (bounds.empty() || !is_finite(bounds.size()))) {
        return fail(ErrorCode::NotFinite, "its bounds must be a finite box, or Box::unbounded()");
    }
    return model != nullptr ? check_mounts_follow_palette(*model) : Result<>{};
}

} // namespace stillframe
