#include "animation/playback/layer_steps.hpp"

#include "base/pool.hpp"
#include "base/rotation.hpp"

#include <cmath>

namespace stillframe {
namespace {

/// It is rounded up to a power of two, so that values which vary seldom change the bounds.
float most_apart(const glm::vec3& one, const glm::vec3& other, const glm::vec3& neutral) {
    constexpr float least = 1.0F / 64;
    const float most = std::max({max_stretch(one - neutral), max_stretch(other - neutral), least});
    return std::ldexp(2.0F, std::ilogb(most));
}

Influence influence_of(const Joint& rest, const JointOverride& start, const JointOverride& end) {
    Influence influence{Influence::Kind::Override, end.additive, end.rotation.has_value(),
                        end.joint};
    if (end.translation) {
        influence.translation = most_apart(*start.translation, *end.translation,
                                           end.additive ? glm::vec3{0.0F} : rest.translation);
    }
    if (end.scale) {
        influence.scale =
            most_apart(*start.scale, *end.scale, end.additive ? glm::vec3{1.0F} : rest.scale);
    }
    return influence;
}

} // namespace

void LayerSteps::reserve(const Animation& animation) {
    make_room(layers_, animation.layers.size());
    make_room(layer_starts_, animation.layers.size());
    make_room(overrides_, animation.overrides.size());
    make_room(override_starts_, animation.overrides.size());
    make_room(influences_, animation.layers.size() + animation.overrides.size() + 1);
}

bool LayerSteps::set(const Model& model, const Animation& animation, std::uint32_t step) {
    if (step != step_) {
        begin(step);
    }
    set_layers(model, animation.layers);
    set_overrides(animation.overrides);
    if (animation.root_joint != root_.joint || animation.root_turns != root_.turns) {
        root_ = RootJoint::of(model, animation.root_joint, animation.root_turns);
    }
    return list_influences(model);
}

void LayerSteps::clear() {
    layers_.clear();
    overrides_.clear();
    root_ = {};
    influences_.clear();
    begin(0);
}

void LayerSteps::begin(std::uint32_t step) {
    const bool pace_known = step_ != 0 && step == step_ + 1;
    step_ = step;
    layer_starts_.clear();
    for (const SteppedLayer& layer : layers_) {
        layer_starts_.push_back(
            {ClipStart::of(layer.latest.playback, pace_known ? layer.travel.seconds : 0.0),
             layer.latest.weight, layer.latest.additive});
    }
    override_starts_.clear();
    for (const SteppedOverride& held : overrides_) {
        override_starts_.push_back(held.latest);
    }
}

void LayerSteps::set_layers(const Model& model, std::span<const ClipLayer> layers) {
    layers_.resize(layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const ClipLayer& now = layers[i];
        const std::uint32_t start = counterpart(layer_starts_, i, [&](const LayerStart& other) {
            return other.clip.clip == now.playback.clip && other.additive == now.additive;
        });
        SteppedLayer& held = layers_[i];
        held.latest = now;
        held.travel = start == no_index ? Travel{}
                                        : travel_of(model, layer_starts_[start].clip, now.playback);
        held.start_weight =
            start == no_index || held.travel.jumped ? now.weight : layer_starts_[start].weight;
    }
}

void LayerSteps::set_overrides(std::span<const JointOverride> overrides) {
    overrides_.resize(overrides.size());
    for (std::size_t i = 0; i < overrides.size(); ++i) {
        const JointOverride& now = overrides[i];
        const auto is_alike = [&](const JointOverride& other) {
            return other.joint == now.joint && other.additive == now.additive &&
                   other.translation.has_value() == now.translation.has_value() &&
                   other.rotation.has_value() == now.rotation.has_value() &&
                   other.scale.has_value() == now.scale.has_value();
        };
        overrides_[i] = {now, counterpart(override_starts_, i, is_alike)};
    }
}

bool LayerSteps::list_influences(const Model& model) {
    std::size_t count = 0;
    bool changed = false;
    const auto add = [&](const Influence& influence) {
        if (count == influences_.size()) {
            influences_.push_back(influence);
            changed = true;
        } else if (influences_[count] != influence) {
            influences_[count] = influence;
            changed = true;
        }
        ++count;
    };
    for (const SteppedLayer& layer : layers_) {
        if (const std::uint32_t clip = layer.latest.playback.clip; clip != no_index) {
            add({.additive = layer.latest.additive, .index = clip});
        }
    }
    if (root_.joint != no_index) {
        add({.kind = Influence::Kind::Root, .turns = root_.turns, .index = root_.joint});
    }
    for (const auto& [latest, start] : overrides_) {
        add(influence_of(model.desc().joints[latest.joint],
                         start == no_index ? latest : override_starts_[start], latest));
    }
    changed |= count != influences_.size();
    influences_.resize(count);
    return changed;
}

LayerMoment LayerSteps::layer(std::size_t index, float share) const {
    const auto& [latest, travel, start_weight] = layers_[index];
    LayerMoment shown{latest.playback, latest.weight, latest.mask.weights(), latest.additive};
    if (share < 1.0F && !travel.jumped) {
        shown.playback.time -= travel.seconds * (1.0 - share);
        shown.weight = std::lerp(start_weight, latest.weight, share);
    }
    return shown;
}

JointOverride LayerSteps::override_at(std::size_t index, float share) const {
    JointOverride shown = overrides_[index].latest;
    if (share == 1.0F || overrides_[index].start == no_index) {
        return shown;
    }
    const JointOverride& start = override_starts_[overrides_[index].start];
    shown.weight = std::lerp(start.weight, shown.weight, share);
    if (shown.translation) {
        shown.translation = glm::mix(*start.translation, *shown.translation, share);
    }
    if (shown.rotation) {
        shown.rotation = mix_rotations(*start.rotation, *shown.rotation, share);
    }
    if (shown.scale) {
        shown.scale = glm::mix(*start.scale, *shown.scale, share);
    }
    return shown;
}

} // namespace stillframe
