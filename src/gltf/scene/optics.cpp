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
constexpr float least_length = 1e-6F;
constexpr float endless = std::numeric_limits<float>::infinity();

/// Exporters write zero for "none".
float positive_or(float value, float fallback) {
    return value > 0.0F ? value : fallback;
}

std::optional<Field> find_field(std::string_view pointer,
                                std::initializer_list<std::pair<std::string_view, Field>> known) {
    const auto* found =
        std::ranges::find(known, pointer, &std::pair<std::string_view, Field>::first);
    return found != known.end() ? std::optional(found->second) : std::nullopt;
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

} // namespace

LightValues::LightValues(const Json& json)
    : light{.kind = read_light_kind(json["type"]),
            .color = json["color"].size() == 4 ? glm::vec3(json["color"].numbers(glm::vec4(1.0F)))
                                               : json["color"].numbers(glm::vec3(1.0F)),
            .intensity = json["intensity"].number(1.0F),
            .range = json["range"].number(0.0F),
            .inner_cone = json["spot"]["innerConeAngle"].number(0.0F),
            .outer_cone = json["spot"]["outerConeAngle"].number(0.0F),
            .casts_shadows = false} {}

std::optional<Field> LightValues::field(std::string_view pointer) {
    return find_field(pointer,
                      {{"/color", {{}, numbers_of(light.color)}},
                       {"/intensity", {{}, numbers_of(light.intensity)}},
                       {"/range", {{}, numbers_of(light.range), least_length}},
                       {"/spot/innerConeAngle", {{}, numbers_of(light.inner_cone)}},
                       {"/spot/outerConeAngle", {{}, numbers_of(light.outer_cone), least_length}}});
}

Light LightValues::in_effect() const {
    Light valid = light;
    valid.color = glm::max(light.color, 0.0F);
    valid.intensity = std::max(light.intensity, 0.0F) * shown;
    valid.range = positive_or(light.range, endless);
    valid.outer_cone = std::min(positive_or(light.outer_cone, right_angle / 2), right_angle);
    valid.inner_cone = std::clamp(light.inner_cone, 0.0F, std::nextafter(valid.outer_cone, 0.0F));
    if (light.kind != LightKind::Directional) {
        valid.shadow_resolution /= 2;
    }
    return valid;
}

CameraValues::CameraValues(const Json& json)
    : is_orthographic(json["type"].text() == "orthographic") {
    const Json lens = json[is_orthographic ? "orthographic" : "perspective"];
    yfov = lens["yfov"].number(0.0F);
    aspect_ratio = lens["aspectRatio"].number(0.0F);
    xmag = lens["xmag"].number(0.0F);
    ymag = lens["ymag"].number(0.0F);
    znear = lens["znear"].number(0.0F);
    zfar = lens["zfar"].number(is_orthographic ? znear : 0.0F);
}

std::optional<Field> CameraValues::field(std::string_view pointer) {
    constexpr float lowest = std::numeric_limits<float>::lowest();
    if (is_orthographic) {
        return find_field(pointer, {{"/orthographic/xmag", {{}, numbers_of(xmag), lowest}},
                                    {"/orthographic/ymag", {{}, numbers_of(ymag), lowest}},
                                    {"/orthographic/znear", {{}, numbers_of(znear), lowest}},
                                    {"/orthographic/zfar", {{}, numbers_of(zfar), lowest}}});
    }
    return find_field(pointer, {{"/perspective/yfov", {{}, numbers_of(yfov), least_length}},
                                {"/perspective/aspectRatio", {{}, numbers_of(aspect_ratio)}},
                                {"/perspective/znear", {{}, numbers_of(znear), least_length}},
                                {"/perspective/zfar", {{}, numbers_of(zfar)}}});
}

ModelCamera CameraValues::in_effect() const {
    if (is_orthographic) {
        Orthographic lens{.near_plane = znear};
        lens.height = positive_or(2 * std::abs(ymag), lens.height);
        lens.far_plane = zfar > znear ? zfar : znear + lens.far_plane;
        return {.projection = lens,
                .aspect_ratio = std::min(2 * std::abs(xmag) / lens.height, 1e6F)};
    }
    Perspective lens;
    const float fov = positive_or(yfov, lens.vertical_fov);
    // An angle past a half turn can only have been written in degrees.
    lens.vertical_fov = fov < 2 * right_angle ? fov : glm::radians(std::min(fov, 179.0F));
    lens.near_plane = positive_or(znear, lens.near_plane);
    lens.far_plane = zfar > lens.near_plane ? zfar : endless;
    return {.projection = lens, .aspect_ratio = positive_or(aspect_ratio, 0.0F)};
}

Optics::Optics(const Json& root, const Hierarchy& hierarchy, const Visibility& visibility)
    : root_(root), hierarchy_(hierarchy), visibility_(visibility) {
    const Json nodes = root["nodes"];
    std::multimap<std::uint32_t, std::uint32_t> by_source;
    for (const std::uint32_t node : hierarchy.shown()) {
        const Json light = nodes.at(node).extension("KHR_lights_punctual")["light"];
        if (light && visibility.may_show(node)) {
            lights_.push_back({node, light.index_in(light_list(root))});
        }
        if (const Json camera = nodes.at(node)["camera"]) {
            by_source.emplace(camera.index_in(root["cameras"]), node);
        }
    }
    std::ranges::transform(by_source, std::back_inserter(cameras_),
                           [](const auto& entry) { return Hung{entry.second, entry.first}; });
}

void Optics::add_to(ModelDesc& model, std::uint32_t shadow_casters, Budget& budget,
                    Notes& notes) const {
    const Json nodes = root_["nodes"];
    for (const auto& [node, source] : lights_) {
        const Json json = light_list(root_).at(source);
        model.lights.push_back({name_of(json, nodes.at(node), budget),
                                LightValues(json).in_effect(), hierarchy_.mount(node)});
    }
    choose_shadow_casters(model.lights, shadow_casters, notes);
    for (std::size_t i = 0; i < lights_.size(); ++i) {
        if (!visibility_.shows_at_rest(lights_[i].node)) {
            model.lights[i].light.intensity = 0.0F;
        }
    }
    for (const auto& [node, source] : cameras_) {
        const Json json = root_["cameras"].at(source);
        if (const std::string_view type = json["type"].text();
            type != "perspective" && type != "orthographic") {
            notes.add(json, "the type {} is ignored, and it is taken as perspective",
                      excerpt(type));
        }
        ModelCamera& camera = model.cameras.emplace_back(CameraValues(json).in_effect());
        camera.name = name_of(json, nodes.at(node), budget);
        camera.mount = hierarchy_.mount(node);
    }
}

} // namespace stillframe::gltf
