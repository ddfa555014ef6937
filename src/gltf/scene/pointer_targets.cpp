#include "gltf/scene/pointer_targets.hpp"

#include "gltf/scene/resample.hpp"
#include "resource/clips/parameter_channels.hpp"

#include <cstring>

namespace stillframe::gltf {
namespace {

template <class Find>
std::vector<Driver> drivers_of(std::span<const Channel* const> given, const Find& find) {
    std::vector<Driver> drivers;
    for (const Channel* channel : given) {
        if (const std::optional<Field> field = find(channel->parameter)) {
            drivers.push_back({channel, *field});
        }
    }
    return drivers;
}

std::vector<ParameterValue> values_of(const Material& material) {
    const MaterialLayout& layout = *material.layout();
    std::vector<ParameterValue> values;
    for (std::size_t i = 0; i < layout.offsets().size(); ++i) {
        std::visit(
            [&](auto value) {
                std::memcpy(&value, &material.bytes()[layout.offsets()[i]], sizeof value);
                values.emplace_back(value);
            },
            layout.desc().parameters[i].initial);
    }
    return values;
}

/// For a light or a camera, whose values the drivers write to.
template <class Values>
std::vector<Channel> resample_named(const Values& values, std::span<const Driver> drivers,
                                    std::initializer_list<const char*> names, Budget& budget,
                                    const Json& clip) {
    const auto read = [&] {
        auto target = values.in_effect();
        std::vector<ParameterValue> all;
        for (const char* name : names) {
            const std::span<const float> numbers = parameter_of(target, name);
            all.push_back(numbers.size() == 3 ? ParameterValue(glm::make_vec3(numbers.data()))
                                              : ParameterValue(numbers[0]));
        }
        return all;
    };
    std::vector<Parameter> rest;
    for (const ParameterValue& value : read()) {
        rest.push_back({names.begin()[rest.size()], value});
    }
    return resample(drivers, rest, read, budget, clip);
}

} // namespace

std::optional<std::uint32_t> PointerTargets::plan(const Pointer& pointer) {
    const auto width = [](const std::optional<Field>& field) {
        return static_cast<std::uint32_t>(field ? field->numbers.size() : 0);
    };
    if (pointer.kind == Pointer::Kind::Light) {
        return width(LightValues(light_list(root_).at(pointer.index)).field(pointer.within));
    }
    if (pointer.kind == Pointer::Kind::Camera) {
        return width(CameraValues(root_["cameras"].at(pointer.index)).field(pointer.within));
    }
    Materials::Plan* material = materials_.find(pointer.index);
    return material != nullptr ? std::optional(width(material->values.animate(pointer.within)))
                               : std::nullopt;
}

void PointerTargets::set_parts(std::span<const Part> parts, std::span<const std::uint32_t> nodes) {
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
        part_by_material_.try_emplace(parts[part].material.version(), part);
        if (const std::uint32_t node = visibility_.switch_of(nodes[part]); node != no_index) {
            parts_by_switch_.emplace(node, part);
        }
    }
}

std::vector<Channel> PointerTargets::of_material(Materials::Plan& plan, const Group& given,
                                                 const Json& clip) {
    std::vector<Parameter> rest;
    for (const ParameterValue& value : values_of(plan.material)) {
        rest.push_back({plan.material.layout()->desc().parameters[rest.size()].name, value});
    }
    const auto find = [&](std::string_view pointer) { return plan.values.animate(pointer); };
    const auto read = [&] { return values_of(clip.check(make_material(plan.values.in_effect()))); };
    return resample(drivers_of(given, find), rest, read, budget_, clip);
}

std::vector<Channel> PointerTargets::of_light(const Optics::Hung& light, const Group& given,
                                              const Channel* shown, const Json& clip) {
    LightValues values(light_list(root_).at(light.source));
    values.shown = visibility_.shows_at_rest(light.node) ? 1.0F : 0.0F;
    std::vector<Driver> drivers =
        drivers_of(given, [&](std::string_view pointer) { return values.field(pointer); });
    if (shown != nullptr) {
        drivers.push_back({shown, {{}, numbers_of(values.shown)}});
    }
    return resample_named(values, drivers,
                          {"color", "intensity", "range", "inner_cone", "outer_cone"}, budget_,
                          clip);
}

std::vector<Channel> PointerTargets::of_camera(const Optics::Hung& camera, const Group& given,
                                               const Json& clip) {
    CameraValues values(root_["cameras"].at(camera.source));
    const std::vector<Driver> drivers =
        drivers_of(given, [&](std::string_view pointer) { return values.field(pointer); });
    return resample_named(values, drivers,
                          {values.is_orthographic ? "height" : "vertical_fov", "near_plane",
                           "far_plane", "aspect_ratio"},
                          budget_, clip);
}

std::vector<Channel> PointerTargets::translate(std::span<const Channel> given, const Json& clip) {
    std::map<std::pair<Property, std::uint32_t>, Group> groups;
    for (const Channel& channel : given) {
        groups[{channel.property, channel.target}].push_back(&channel);
    }
    std::vector<Channel> made;
    const auto add = [&](Property property, std::size_t target, std::vector<Channel> channels) {
        for (Channel& channel : channels) {
            channel.property = property;
            channel.target = static_cast<std::uint32_t>(target);
            made.push_back(std::move(channel));
        }
    };
    for (const auto& [key, group] : groups) {
        if (Materials::Plan* plan =
                key.first == Property::Material ? materials_.find(key.second) : nullptr) {
            if (const auto part = part_by_material_.find(plan->material.version());
                part != part_by_material_.end()) {
                add(Property::Material, part->second, of_material(*plan, group, clip));
            }
        }
    }
    const Visibility::Curves curves = visibility_.combine(given, budget_, clip);
    for (const auto& [node, curve] : curves) {
        for (auto [entry, end] = parts_by_switch_.equal_range(node); entry != end; ++entry) {
            budget_.spend(2, sizeof(Channel) + 2 * sizeof(float) * curve.times.size(), clip);
            add(Property::Visibility, entry->second, {curve});
        }
    }
    budget_.spend(optics_.lights().size() + optics_.cameras().size(), sizeof(Channel), clip);
    for (const Optics::Hung& light : optics_.lights()) {
        const Group& group = groups[{Property::Light, light.source}];
        const auto curve = curves.find(visibility_.switch_of(light.node));
        const Channel* shown = curve != curves.end() ? &curve->second : nullptr;
        if (!group.empty() || shown != nullptr) {
            add(Property::Light, &light - optics_.lights().data(),
                of_light(light, group, shown, clip));
        }
    }
    for (const Optics::Hung& camera : optics_.cameras()) {
        if (const Group& group = groups[{Property::Camera, camera.source}]; !group.empty()) {
            add(Property::Camera, &camera - optics_.cameras().data(),
                of_camera(camera, group, clip));
        }
    }
    return made;
}

} // namespace stillframe::gltf
