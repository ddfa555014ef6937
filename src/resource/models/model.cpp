#include <stillframe/resource/model.hpp>

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "resource/clips/parameter_channels.hpp"
#include "resource/models/description_checks.hpp"
#include "resource/models/rig.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace stillframe {
namespace {

Result<> check_joint(const Joint& joint, std::size_t index) {
    if (joint.parent != no_index && joint.parent >= index) {
        return fail(ErrorCode::OutOfRange, "its parent is joint {}: list parents first",
                    joint.parent);
    }
    if (!is_finite(joint.translation) || !is_finite(joint.rotation) || !is_finite(joint.scale)) {
        return fail(ErrorCode::NotFinite, "its rest pose has NaN or infinity");
    }
    if (!is_rotation(joint.rotation)) {
        return fail(ErrorCode::InvalidArgument, "its quaternion is not a rotation");
    }
    return {};
}

Result<> check_joint_index(std::uint32_t joint, const ModelDesc& model) {
    if (joint >= model.joints.size()) {
        return fail(ErrorCode::OutOfRange, "it names joint {}, and the model has {} joints", joint,
                    model.joints.size());
    }
    return {};
}

Result<> check_skin(const Skin& skin, const ModelDesc& model) {
    if (skin.joints.empty() || skin.inverse_binds.size() != skin.joints.size()) {
        return fail(ErrorCode::InvalidArgument,
                    "it has {} joints and {} inverse bind matrices: it needs as many of each, and "
                    "at least one",
                    skin.joints.size(), skin.inverse_binds.size());
    }
    if (!all_finite(skin.inverse_binds)) {
        return fail(ErrorCode::NotFinite, "an inverse bind matrix has NaN or infinity");
    }
    return check_joint_index(std::ranges::max(skin.joints), model);
}

Result<> check_mount(const Mount& mount, const ModelDesc& model) {
    if (!is_finite(mount.offset)) {
        return fail(ErrorCode::NotFinite, "its offset has NaN or infinity");
    }
    return mount.joint == no_index ? Result<>{} : check_joint_index(mount.joint, model);
}

Result<> check_part(const Part& part, const ModelDesc& model) {
    if (!part.mesh) {
        return fail(ErrorCode::InvalidArgument, "it has no mesh");
    }
    const std::size_t targets = part.mesh->desc().morph_targets.size();
    if (part.first_weight != no_index && part.first_weight + targets > model.morph_weights.size()) {
        return fail(ErrorCode::OutOfRange,
                    "it reads {} morph weights from {}, and the model has {}", targets,
                    part.first_weight, model.morph_weights.size());
    }
    if (part.skin == no_index) {
        return check_mount(part.mount, model);
    }
    if (part.skin >= model.skins.size()) {
        return fail(ErrorCode::OutOfRange, "it names skin {}, and the model has {} skins",
                    part.skin, model.skins.size());
    }
    const std::size_t joints_read = part.mesh->joint_bounds().size();
    if (joints_read > model.skins[part.skin].joints.size()) {
        return fail(ErrorCode::OutOfRange, "its mesh reads joint {}, and its skin has {} joints",
                    joints_read - 1, model.skins[part.skin].joints.size());
    }
    return {};
}

template <class Target>
Result<> check_parameter(const Channel& channel, Target target, std::string_view kind) {
    if (parameter_of(target, channel.parameter).size() != detail::width_of(channel)) {
        return fail(ErrorCode::UnknownName, "{} {} has no parameter {} of {} numbers", kind,
                    channel.target, in_quotes(channel.parameter), detail::width_of(channel));
    }
    return {};
}

Result<> check_target(const Channel& channel, const ModelDesc& model) {
    const std::uint32_t target = channel.target;
    if (channel.property == Property::Light) {
        return check_parameter(channel, Light{}, "light");
    }
    if (channel.property == Property::Camera) {
        return target < model.cameras.size()
                   ? check_parameter(channel, model.cameras[target], "camera")
                   : Result<>{};
    }
    if (target >= model.parts.size()) {
        return fail(ErrorCode::OutOfRange, "it drives part {}, and the model has {}", target,
                    model.parts.size());
    }
    return {};
}

Result<> check_clip(const ClipRef& clip, const ModelDesc& model) {
    if (!clip) {
        return fail(ErrorCode::InvalidArgument, "it is null");
    }
    for (const Channel& channel : clip->parameter_channels()) {
        STILLFRAME_TRY(check_target(channel, model));
    }
    for (const detail::Track& track : clip->keys().tracks) {
        if (track.property != Property::MorphWeights) {
            STILLFRAME_TRY(check_joint_index(track.last_target(), model));
        } else if (track.last_target() >= model.morph_weights.size()) {
            return fail(ErrorCode::OutOfRange, "it drives morph weight {}, and the model has {}",
                        track.last_target(), model.morph_weights.size());
        }
    }
    return {};
}

template <class T, class Check>
Result<> check_each(std::string_view kind, const std::vector<T>& items, const Check& check) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (const Result<> checked = check(items[i]); !checked) {
            return fail_in(checked.error(), "{} {}", kind, i);
        }
    }
    return {};
}

Result<> check_model(const ModelDesc& model) {
    if (!all_finite(model.morph_weights)) {
        return fail(ErrorCode::NotFinite, "a morph weight is NaN or infinity");
    }
    if (!is_finite(model.light_scale) || model.light_scale < 0.0F) {
        return fail(ErrorCode::InvalidArgument, "its light scale is negative, NaN or infinity");
    }
    STILLFRAME_TRY(check_each("joint", model.joints, [&](const Joint& joint) {
        return check_joint(joint, &joint - model.joints.data());
    }));
    STILLFRAME_TRY(check_each("skin", model.skins, [&](auto& s) { return check_skin(s, model); }));
    STILLFRAME_TRY(check_each("part", model.parts, [&](auto& p) { return check_part(p, model); }));
    STILLFRAME_TRY(check_each("clip", model.clips, [&](auto& c) { return check_clip(c, model); }));
    STILLFRAME_TRY(check_each("light", model.lights, [&](const ModelLight& light) {
        return check_light(light.light).and_then([&] { return check_mount(light.mount, model); });
    }));
    return check_each("camera", model.cameras, [&](const ModelCamera& camera) -> Result<> {
        STILLFRAME_TRY(check_projection(camera.projection, {1, 1}));
        if (!is_finite(camera.aspect_ratio) || camera.aspect_ratio < 0.0F) {
            return fail(ErrorCode::DegenerateCamera, "its aspect ratio is {}", camera.aspect_ratio);
        }
        return check_mount(camera.mount, model);
    });
}

/// Leaves each distinct skin that a part needs, once, in the order of first use.
void share_skins(ModelDesc& model) {
    const auto by_content = [](const Skin* a, const Skin* b) {
        if (a->joints != b->joints) {
            return a->joints < b->joints;
        }
        return std::memcmp(a->inverse_binds.data(), b->inverse_binds.data(),
                           std::span(a->inverse_binds).size_bytes()) < 0;
    };
    std::map<const Skin*, std::uint32_t, decltype(by_content)> distinct(by_content);
    std::vector<std::uint32_t> renumbered(model.skins.size(), no_index);
    std::vector<Skin> shared;
    for (Part& part : model.parts) {
        if (part.skin == no_index) {
            continue;
        }
        part.mount = {};
        if (part.mesh->joint_bounds().empty()) {
            part.skin = no_index;
            continue;
        }
        if (renumbered[part.skin] == no_index) {
            const auto [entry, is_new] = distinct.emplace(&model.skins[part.skin], shared.size());
            if (is_new) {
                shared.push_back(model.skins[part.skin]);
            }
            renumbered[part.skin] = entry->second;
        }
        part.skin = renumbered[part.skin];
    }
    model.skins = std::move(shared);
}

} // namespace

Projection ModelCamera::projection_for(Extent size) const {
    const double widening = double{aspect_ratio} * size.height / std::max(size.width, 1U);
    Projection fitted = projection;
    if (auto* lens = std::get_if<Perspective>(&fitted); lens != nullptr && widening > 1) {
        constexpr double widest = 3.14;
        const double angle = 2 * std::atan(widening * std::tan(lens->vertical_fov / 2.0));
        lens->vertical_fov = static_cast<float>(std::min(angle, widest));
    } else if (auto* box = std::get_if<Orthographic>(&fitted); box != nullptr && widening > 1) {
        box->height = static_cast<float>(box->height * widening);
    }
    return fitted;
}

Model::Model(Key /*key*/, ModelDesc desc) : desc_(std::move(desc)) {
    auto rig = std::make_unique<detail::Rig>(desc_);
    rig->driven_parts = find_driven_parts(desc_);
    rig->drives_lights = std::ranges::any_of(desc_.clips, [&](const ClipRef& clip) {
        return std::ranges::any_of(clip->parameter_channels(), [&](const Channel& channel) {
            return channel.property == Property::Light && channel.target < desc_.lights.size();
        });
    });
    rig_ = std::move(rig);
}

Model::~Model() = default;

Result<ModelRef> Model::create(ModelDesc desc) {
    if (const auto checked = check_model(desc); !checked) {
        return fail_in(checked.error(), "model {}", in_quotes(desc.name));
    }
    share_skins(desc);
    for (Part& part : desc.parts) {
        if (part.mesh->desc().morph_targets.empty()) {
            part.first_weight = no_index;
        }
    }
    return std::make_shared<const Model>(Key{}, std::move(desc));
}

Result<std::uint32_t> Model::find_clip(std::string_view name) const {
    const auto found = std::ranges::find(desc_.clips, name, &Clip::name);
    if (found == desc_.clips.end()) {
        return fail(ErrorCode::UnknownName, "model {} has no clip named {}", in_quotes(desc_.name),
                    in_quotes(name));
    }
    return static_cast<std::uint32_t>(found - desc_.clips.begin());
}

Result<std::uint32_t> Model::find_joint(std::string_view name) const {
    const auto found = std::ranges::find(desc_.joints, name, &Joint::name);
    if (found == desc_.joints.end()) {
        return fail(ErrorCode::UnknownName, "model {} has no joint named {}", in_quotes(desc_.name),
                    in_quotes(name));
    }
    return static_cast<std::uint32_t>(found - desc_.joints.begin());
}

Result<std::uint32_t> Model::find_part(std::string_view name) const {
    const auto found = std::ranges::find(desc_.parts, name, &Part::name);
    if (found == desc_.parts.end()) {
        return fail(ErrorCode::UnknownName, "model {} has no part named {}", in_quotes(desc_.name),
                    in_quotes(name));
    }
    return static_cast<std::uint32_t>(found - desc_.parts.begin());
}

} // namespace stillframe
