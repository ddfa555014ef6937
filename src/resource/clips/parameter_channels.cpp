#include "resource/clips/parameter_channels.hpp"

#include "resource/clips/clip_keys.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace stillframe {

glm::vec4 sample_channel(const Channel& channel, float time, JumpSide side) {
    const std::size_t width = detail::width_of(channel);
    const bool is_spline = channel.interpolation == Interpolation::CubicSpline;
    const auto read = [&](std::size_t key, std::size_t part = 1) {
        glm::vec4 value{0.0F};
        std::copy_n(&channel.values[(is_spline ? 3 * key + part : key) * width], width, &value.x);
        return glm::dvec4(value);
    };
    const std::vector<float>& times = channel.times;
    const std::size_t next = (side == JumpSide::After ? std::ranges::upper_bound(times, time)
                                                      : std::ranges::lower_bound(times, time)) -
                             times.begin();
    if (next == 0 || next == times.size() || channel.interpolation == Interpolation::Step) {
        return read(next == 0 ? 0 : next - 1);
    }
    const double gap = double{times[next]} - times[next - 1];
    const double t = (double{time} - times[next - 1]) / gap;
    if (!is_spline) {
        return glm::mix(read(next - 1), read(next), t);
    }
    return glm::mix(read(next - 1), read(next), t * t * (3 - 2 * t)) +
           gap * t * (1 - t) * (read(next - 1, 2) * (1 - t) - read(next, 0) * t);
}

std::span<float> parameter_of(Light& light, std::string_view name) {
    if (name == "color") {
        return {&light.color.x, 3};
    }
    for (const auto& [known, number] : {std::pair{"intensity", &light.intensity},
                                        {"range", &light.range},
                                        {"inner_cone", &light.inner_cone},
                                        {"outer_cone", &light.outer_cone}}) {
        if (name == known) {
            return {number, 1};
        }
    }
    return {};
}

std::span<float> parameter_of(ModelCamera& camera, std::string_view name) {
    const auto of_lens = [&](auto& lens, std::string_view opening_name, float& opening) {
        for (const auto& [known, number] : {std::pair{opening_name, &opening},
                                            {"near_plane", &lens.near_plane},
                                            {"far_plane", &lens.far_plane},
                                            {"aspect_ratio", &camera.aspect_ratio}}) {
            if (name == known) {
                return std::span<float>(number, 1);
            }
        }
        return std::span<float>();
    };
    if (auto* lens = std::get_if<Perspective>(&camera.projection)) {
        return of_lens(*lens, "vertical_fov", lens->vertical_fov);
    }
    auto* lens = std::get_if<Orthographic>(&camera.projection);
    return lens != nullptr ? of_lens(*lens, "height", lens->height) : std::span<float>();
}

std::span<float> floats_of(ParameterValue& value) {
    return std::visit(
        []<class Held>(Held& held) -> std::span<float> {
            if constexpr (std::is_same_v<Held, float>) {
                return {&held, 1};
            } else if constexpr (requires { held.x; }) {
                return {&held.x, static_cast<std::size_t>(Held::length())};
            } else {
                return {};
            }
        },
        value);
}

std::vector<std::uint32_t> find_driven_parts(const ModelDesc& model) {
    std::set<std::uint32_t> switched;
    std::set<Version> materials;
    for (const ClipRef& clip : model.clips) {
        for (const Channel& channel : clip->parameter_channels()) {
            if (channel.property == Property::Visibility) {
                switched.insert(channel.target);
            } else if (channel.property == Property::Material) {
                materials.insert(model.parts[channel.target].material.version());
            }
        }
    }
    std::vector<std::uint32_t> parts;
    for (std::uint32_t index = 0; index < model.parts.size(); ++index) {
        const Part& part = model.parts[index];
        if (!part.visible || switched.contains(index) ||
            materials.contains(part.material.version())) {
            parts.push_back(index);
        }
    }
    return parts;
}

} // namespace stillframe
