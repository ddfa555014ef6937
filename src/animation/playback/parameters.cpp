#include "animation/playback/parameters.hpp"

#include "resource/models/description_checks.hpp"
#include "resource/models/rig.hpp"

namespace stillframe {

void ParameterSample::add_to(std::span<float> numbers, std::span<const float> rest) const {
    for (std::size_t i = 0; i < std::min(numbers.size(), detail::width_of(*channel)); ++i) {
        const float sampled = value[static_cast<glm::length_t>(i)];
        if (role == Role::AdditiveLayer) {
            numbers[i] += weight * sampled;
            continue;
        }
        // Nothing lies between a number and a range without end.
        const float beneath = role == Role::Layer ? numbers[i] : rest[i];
        const bool replaces = weight == 1.0F || std::isinf(beneath);
        numbers[i] = replaces ? sampled : numbers[i] + weight * (sampled - beneath);
    }
}

void sample_visibility(const Model& model, const AnimationMoment& animation,
                       std::span<const PartChoice> choices, std::vector<float>& shown) {
    const std::vector<std::uint32_t>& parts = model.rig().driven_parts;
    const auto choice_for = [&](std::uint32_t part) -> std::optional<bool> {
        const auto found = std::ranges::lower_bound(choices, part, {}, &PartChoice::part);
        return found != choices.end() && found->part == part ? std::optional(found->visible)
                                                             : std::nullopt;
    };
    const auto at_rest = [&](std::uint32_t part) {
        return choice_for(part).value_or(model.desc().parts[part].visible) ? 1.0F : 0.0F;
    };
    shown.resize(parts.size());
    std::ranges::transform(parts, shown.begin(), at_rest);
    sample_parameters(model, animation, Property::Visibility, [&](const ParameterSample& sample) {
        const std::uint32_t part = sample.channel->target;
        if (!choice_for(part).value_or(true)) {
            return;
        }
        const float rest = at_rest(part);
        sample.add_to({&shown[std::ranges::lower_bound(parts, part) - parts.begin()], 1},
                      {&rest, 1});
    });
}

void sample_lights(const Model& model, const AnimationMoment& animation,
                   std::vector<Light>& lights) {
    const std::vector<ModelLight>& at_rest = model.desc().lights;
    lights.resize(at_rest.size());
    std::ranges::transform(at_rest, lights.begin(), &ModelLight::light);
    sample_parameters(model, animation, Property::Light, [&](const ParameterSample& sample) {
        if (const Channel& channel = *sample.channel; channel.target < lights.size()) {
            Light rest = at_rest[channel.target].light;
            sample.add_to(parameter_of(lights[channel.target], channel.parameter),
                          parameter_of(rest, channel.parameter));
        }
    });
    for (std::size_t i = 0; i < lights.size(); ++i) {
        // A blend toward darkness may round to just below it.
        lights[i].intensity = std::max(lights[i].intensity, 0.0F);
        lights[i].color = glm::max(lights[i].color, 0.0F);
        if (!check_light(lights[i])) {
            lights[i] = at_rest[i].light;
        }
    }
}

} // namespace stillframe
