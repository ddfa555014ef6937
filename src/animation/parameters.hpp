#pragma once

// What an animation does to a model besides posing it. Every animation here has been checked.

#include "animation/clip_time.hpp"
#include "resource/parameter_channels.hpp"

namespace stillframe {

/// One channel's say in a parameter.
struct ParameterSample {
    const Channel* channel = nullptr;
    glm::vec4 value{0.0F};
    float weight = 1.0F;

    /// `numbers` start as `rest`, and are the blend once every sample of them is added.
    void add_to(std::span<float> numbers, std::span<const float> rest) const;
};

/// Calls `visit(sample)` for each channel of that property in the clips that play.
template <class Visit>
void sample_parameters(const Model& model, const Animation& animation, Property property,
                       const Visit& visit) {
    for (const auto& [playback, weight] : {std::pair{animation.playing, 1.0F - animation.fade},
                                           {animation.fading_in, animation.fade}}) {
        if (playback.clip == no_index || weight == 0.0F) {
            continue;
        }
        const Clip& clip = *model.desc().clips[playback.clip];
        const float time = time_in_clip(playback, clip.duration());
        for (const Channel& channel : clip.parameter_channels()) {
            if (channel.property == property) {
                visit(ParameterSample{&channel, sample_channel(channel, time), weight});
            }
        }
    }
}

/// A number for each of the rig's driven parts. The part shows if that is above `least_shown`.
void sample_visibility(const Model& model, const Animation& animation, std::vector<float>& shown);
inline constexpr float least_shown = 0.5F;

/// One for each of the model's lights. One that the clips would make invalid stays as it is at
/// rest.
void sample_lights(const Model& model, const Animation& animation, std::vector<Light>& lights);

} // namespace stillframe
