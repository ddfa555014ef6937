#include "gltf/scene/optics.hpp"

#include "gltf/io/text.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <tuple>

namespace stillframe::gltf {
namespace {

constexpr float right_angle = std::numbers::pi_v<float> / 2;
constexpr float endless = std::numeric_limits<float>::infinity();

/// Exporters write zero for "none".
float positive_or(const Json& json, float fallback) {
    const float value = json.number(0.0F);
    return value > 0.0F ? value : fallback;
}

std::string name_of(const Json& thing, const Json& node, Budget& budget) {
    const std::string_view name = thing.name().empty() ? node.name() : thing.name();
    budget.spend(1, sizeof(ModelCamera) + name.size(), node);
    return std::string(name);
}

LightKind read_light_kind(const Json& type) {
    const std::string_view name = type.required().text();
    if (name == "directional") {
        return LightKind::Directional;
    }
    if (name != "point" && name != "spot") {
        type.malformed("{} is not a type of light", excerpt(name));
    }
    return name == "point" ? LightKind::Point : LightKind::Spot;
}

Light read_light(const Json& json) {
    const Json color = json["color"];
    Light light{.kind = read_light_kind(json["type"]),
                .color = color.size() == 4 ? glm::vec3(color.numbers(glm::vec4(1.0F)))
                                           : color.numbers(glm::vec3(1.0F)),
                .intensity = std::max(json["intensity"].number(1.0F), 0.0F),
                .range = positive_or(json["range"], endless),
                .casts_shadows = false};
    light.color = glm::max(light.color, 0.0F);
    light.outer_cone =
        std::min(positive_or(json["spot"]["outerConeAngle"], right_angle / 2), right_angle);
    light.inner_cone = std::clamp(json["spot"]["innerConeAngle"].number(0.0F), 0.0F,
                                  std::nextafter(light.outer_cone, 0.0F));
    if (light.kind != LightKind::Directional) {
        light.shadow_resolution /= 2;
    }
    return light;
}

/// A point light's shadow draws the scene six more times, so a room of lamps cannot all have one.
void choose_shadow_casters(std::vector<ModelLight>& lights, std::size_t most, Notes& notes) {
    std::vector<std::tuple<bool, double, Light*>> ranked;
    for (auto& [name, light, mount] : lights) {
        const double brightness =
            double{light.intensity} * std::max({light.color.r, light.color.g, light.color.b});
        if (brightness > 0.0) {
            ranked.emplace_back(light.kind != LightKind::Directional, -brightness, &light);
        }
    }
    if (most > 0 && ranked.size() > most) {
        notes.add({}, "only {} of the {} lights cast shadows", most, ranked.size());
    }
    std::ranges::sort(ranked);
    for (const auto& entry : std::span(ranked).first(std::min(most, ranked.size()))) {
        std::get<Light*>(entry)->casts_shadows = true;
    }
}

Projection read_projection(const Json& camera, Notes& notes) {
    if (camera["type"].text() == "orthographic") {
        const Json json = camera["orthographic"];
        Orthographic lens{.near_plane = json["znear"].number(0.0F)};
        const float half_height = std::abs(json["ymag"].number(0.0F));
        lens.height = half_height > 0.0F ? 2 * half_height : lens.height;
        const float far_plane = json["zfar"].number(lens.near_plane);
        lens.far_plane = far_plane > lens.near_plane ? far_plane : lens.near_plane + lens.far_plane;
        return lens;
    }
    if (const std::string_view type = camera["type"].text(); type != "perspective") {
        notes.add(camera, "the type {} is ignored, and it is taken as perspective", excerpt(type));
    }
    const Json json = camera["perspective"];
    Perspective lens;
    const float fov = positive_or(json["yfov"], lens.vertical_fov);
    // An angle past a half turn can only have been written in degrees.
    lens.vertical_fov = fov < 2 * right_angle ? fov : glm::radians(std::min(fov, 179.0F));
    lens.near_plane = positive_or(json["znear"], lens.near_plane);
    const float far_plane = json["zfar"].number(0.0F);
    lens.far_plane = far_plane > lens.near_plane ? far_plane : endless;
    return lens;
}

} // namespace

std::vector<ModelLight> read_lights(const Json& root, const Hierarchy& hierarchy,
                                    std::uint32_t shadow_casters, Budget& budget, Notes& notes) {
    const Json nodes = root["nodes"];
    std::vector<ModelLight> lights;
    for (const std::uint32_t index : hierarchy.shown()) {
        const Json node = nodes.at(index);
        if (const Json reference = node.extension("KHR_lights_punctual")["light"]) {
            const Json json = reference.item_of(light_list(root));
            lights.push_back(
                {name_of(json, node, budget), read_light(json), hierarchy.mount(index)});
        }
    }
    choose_shadow_casters(lights, shadow_casters, notes);
    return lights;
}

std::vector<ModelCamera> read_cameras(const Json& root, const Hierarchy& hierarchy, Budget& budget,
                                      Notes& notes) {
    const Json nodes = root["nodes"];
    std::multimap<std::uint32_t, std::uint32_t> nodes_by_camera;
    for (const std::uint32_t node : hierarchy.shown()) {
        if (const Json reference = nodes.at(node)["camera"]) {
            nodes_by_camera.emplace(reference.index_in(root["cameras"]), node);
        }
    }
    std::vector<ModelCamera> cameras;
    for (const auto& [camera, node] : nodes_by_camera) {
        const Json json = root["cameras"].at(camera);
        cameras.push_back({name_of(json, nodes.at(node), budget), read_projection(json, notes),
                           hierarchy.mount(node)});
    }
    return cameras;
}

} // namespace stillframe::gltf
