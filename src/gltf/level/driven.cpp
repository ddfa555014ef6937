#include "gltf/level/driven.hpp"

#include "animation/playback/parameters.hpp"
#include "base/fail.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <string_view>

namespace stillframe::gltf {
namespace {

/// A value that the layout does not allow, as from a spline that overshoots, is passed over.
Result<> set_sampled(Scene& scene, MaterialId copy, const Material& material, std::string_view name,
                     std::span<const ParameterSample> samples) {
    ParameterValue rest = *material.get(name);
    ParameterValue value = rest;
    for (const ParameterSample& sample : samples) {
        if (sample.channel->parameter == name) {
            sample.add_to(floats_of(value), floats_of(rest));
        }
    }
    const MaterialLayout& layout = *material.layout();
    return layout.check(*layout.parameter(name), value)
               ? unless_replaced(scene.set_parameter(copy, name, value))
               : Result<>{};
}

Result<> play_lamps(Scene& scene, const Model& model, const AnimationMoment& moment,
                    std::span<const Tree::Lamp> lamps, const std::set<std::uint32_t>& driven,
                    std::span<const ObjectId> objects) {
    std::vector<Light> lights;
    sample_lights(model, moment, lights);
    for (const Tree::Lamp& lamp : lamps) {
        const ObjectId object = objects[lamp.node];
        if (!driven.contains(lamp.in_model) || !scene.contains(object)) {
            continue;
        }
        const Light& light = lights[lamp.in_model];
        STILLFRAME_TRY(scene.set_light({object}, scaled_for(model.desc(), light)));
        // A model's clip hides a light by putting it out.
        if (lamp.is_switched) {
            STILLFRAME_TRY(
                scene.set_setting(object, &ObjectSettings::visible, light.intensity > 0.0F));
        }
    }
    return {};
}

} // namespace

DrivenParameters::DrivenParameters(const Model& model, const Tree& tree) {
    const ModelDesc& desc = model.desc();
    std::set<std::uint32_t> lights;
    for (const ClipRef& clip : desc.clips) {
        for (const Channel& channel : clip->parameter_channels()) {
            if (channel.property == Property::Light && channel.target < desc.lights.size()) {
                lights.insert(channel.target);
            }
            if (channel.property != Property::Material) {
                continue;
            }
            if (const Material& rest = desc.parts[channel.target].material;
                rest.get(channel.parameter)) {
                materials_.try_emplace(rest.version(), DrivenMaterial{materials_.size(), rest});
            }
        }
    }
    std::ranges::copy_if(tree.lamps, std::back_inserter(lamps_),
                         [&](const Tree::Lamp& lamp) { return lights.contains(lamp.in_model); });
}

Result<> DrivenParameters::dress(Scene& scene, ObjectId object, const Model& look,
                                 std::span<MaterialId> copies) const {
    const std::vector<Part>& parts = look.desc().parts;
    for (std::uint32_t part = 0; !materials_.empty() && part < parts.size(); ++part) {
        const auto driven = materials_.find(parts[part].material.version());
        if (driven == materials_.end()) {
            continue;
        }
        MaterialId& copy = copies[driven->second.copy];
        if (copy) {
            STILLFRAME_TRY(scene.set_material(object, part, copy));
            continue;
        }
        const Result<MaterialId> added = scene.add_material(driven->second.rest);
        STILLFRAME_TRY(added);
        const Result<> given = scene.set_material(object, part, *added);
        STILLFRAME_TRY(scene.remove_material(*added));
        STILLFRAME_TRY(given);
        copy = *scene.material_of(object, part);
    }
    return {};
}

Result<> DrivenParameters::play(Scene& scene, const Model& model, const Animation& animation,
                                std::span<const ObjectId> objects,
                                std::span<const MaterialId> copies) const {
    if (materials_.empty() && lamps_.empty()) {
        return {};
    }
    const ClipSteps clips(model, animation);
    std::map<Version, std::vector<ParameterSample>> samples;
    sample_parameters(
        model, clips.latest(), Property::Material, [&](const ParameterSample& sample) {
            samples[model.desc().parts[sample.channel->target].material.version()].push_back(
                sample);
        });
    std::set<std::pair<Version, std::string_view>> parameters;
    std::set<std::uint32_t> lights;
    for_each_clip(model, animation, [&](const Clip& clip, const JointMask& /*mask*/) {
        for (const Channel& channel : clip.parameter_channels()) {
            if (channel.property == Property::Light) {
                lights.insert(channel.target);
            } else if (channel.property == Property::Material) {
                const Material& rest = model.desc().parts[channel.target].material;
                if (rest.get(channel.parameter)) {
                    parameters.emplace(rest.version(), channel.parameter);
                }
            }
        }
    });
    for (const auto& [version, name] : parameters) {
        const DrivenMaterial& driven = materials_.at(version);
        STILLFRAME_TRY(
            set_sampled(scene, copies[driven.copy], driven.rest, name, samples[version]));
    }
    return play_lamps(scene, model, clips.latest(), lamps_, lights, objects);
}

Result<> unless_replaced(Result<> edit) {
    const bool failed = !edit && (edit.error().code == ErrorCode::OutOfMemory ||
                                  edit.error().code == ErrorCode::SceneBeingRead);
    return failed ? std::move(edit) : Result<>{};
}

Light scaled_for(const ModelDesc& model, Light light) {
    light.intensity =
        std::min(light.intensity * model.light_scale, std::numeric_limits<float>::max());
    return light;
}

} // namespace stillframe::gltf
