#pragma once

// What an animation does to a model besides posing it. Every animation here has been checked.

#include "animation/playback/clip_steps.hpp"
#include "animation/playback/clip_time.hpp"
#include "resource/clips/parameter_channels.hpp"

namespace stillframe {

/// One channel's say in a parameter.
struct ParameterSample {
    enum class Role : std::uint8_t { CrossFade, Layer, AdditiveLayer };

    const Channel* channel = nullptr;
    glm::vec4 value{0.0F}; ///< For an additive layer, less the value at time zero.
    float weight = 1.0F;
    Role role = Role::CrossFade;

    /// `numbers` start as `rest`, and are the blend once all their samples are added in order.
    void add_to(std::span<float> numbers, std::span<const float> rest) const;
};

/// Calls `visit(sample)` for each channel of that property in the clips that play.
template <class Visit>
void sample_parameters(const Model& model, const AnimationMoment& animation, Property property,
                       const Visit& visit) {
    using Role = ParameterSample::Role;
    const auto sample = [&](const Playback& playback, float weight, Role role) {
        if (playback.clip == no_index || weight == 0.0F) {
            return;
        }
        const Clip& clip = *model.desc().clips[playback.clip];
        const float time = time_in_clip(playback, clip.duration());
        for (const Channel& channel : clip.parameter_channels()) {
            if (channel.property == property) {
                const glm::vec4 start =
                    role == Role::AdditiveLayer ? sample_channel(channel, 0.0F) : glm::vec4{0.0F};
                visit(
                    ParameterSample{&channel, sample_channel(channel, time) - start, weight, role});
            }
        }
    };
    const CrossFade& base = animation.base;
    sample(base.playing, 1.0F - base.fade, Role::CrossFade);
    sample(base.fading_in, base.fade, Role::CrossFade);
    for (std::size_t i = 0; animation.layers != nullptr && i < animation.layers->layer_count();
         ++i) {
        const LayerMoment layer = animation.layers->layer(i, animation.share);
        sample(layer.playback, layer.weight, layer.additive ? Role::AdditiveLayer : Role::Layer);
    }
}

/// What a host has said of one part of one object. It takes the place of `Part::visible`, and no
/// clip shows a part that it hides.
struct PartChoice {
    std::uint32_t part = 0;
    bool visible = true;
};

/// A number for each of the rig's driven parts. The part shows if that is above `least_shown`. The
/// choices are in rising order of part.
void sample_visibility(const Model& model, const AnimationMoment& animation,
                       std::span<const PartChoice> choices, std::vector<float>& shown);
inline constexpr float least_shown = 0.5F;

/// One for each of the model's lights. One that the clips would make invalid stays as it is at
/// rest.
void sample_lights(const Model& model, const AnimationMoment& animation,
                   std::vector<Light>& lights);

} // namespace stillframe
