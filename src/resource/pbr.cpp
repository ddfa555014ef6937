#include <stillframe/resource/pbr.hpp>

#include "base/fail.hpp"

#include <cmath>

namespace stillframe {
namespace {

constexpr std::array<const char*, pbr_slot_count> pbr_texture_names{
    "base_color_texture", "metallic_roughness_texture", "normal_texture", "occlusion_texture",
    "emissive_texture"};

std::array<const PbrTexture*, pbr_slot_count> textures_of(const Pbr& pbr) {
    return {&pbr.base_color_texture, &pbr.metallic_roughness_texture, &pbr.normal_texture,
            &pbr.occlusion_texture, &pbr.emissive_texture};
}

/// In the order of `PbrBlock`'s fields.
std::vector<Parameter> parameters_of(const Pbr& pbr) {
    std::vector<Parameter> parameters{
        {"base_color", pbr.base_color},     {"emissive", pbr.emissive},
        {"metallic", pbr.metallic},         {"roughness", pbr.roughness},
        {"normal_scale", pbr.normal_scale}, {"occlusion_strength", pbr.occlusion_strength},
        {"alpha_cutoff", pbr.alpha_cutoff}, {"unlit", std::int32_t{pbr.unlit}}};
    for (std::size_t slot = 0; slot < pbr_slot_count; ++slot) {
        const PbrTexture& map = *textures_of(pbr)[slot];
        const std::string name = pbr_texture_names[slot];
        // v points down, so a counter-clockwise turn of the coordinates takes +u towards -v.
        const float cos = std::cos(map.rotation);
        const float sin = std::sin(map.rotation);
        parameters.push_back({name + "_matrix", glm::vec4{glm::vec2{cos, -sin} * map.scale.x,
                                                          glm::vec2{sin, cos} * map.scale.y}});
        parameters.push_back(
            {name + "_offset", glm::vec4{map.offset, static_cast<float>(map.uv_set), 0.0F}});
    }
    return parameters;
}

} // namespace

const MaterialLayoutRef& pbr_layout() {
    static const MaterialLayoutRef layout =
        *MaterialLayout::create({.name = "pbr",
                                 .parameters = parameters_of({}),
                                 .textures = {pbr_texture_names.begin(), pbr_texture_names.end()}});
    return layout;
}

Result<Material> make_material(const Pbr& pbr) {
    Material material(pbr_layout(), pbr.surface);
    const std::vector<Parameter> parameters = parameters_of(pbr);
    for (std::uint32_t i = 0; i < parameters.size(); ++i) {
        STILLFRAME_TRY(material.set({pbr_layout()->version(), i}, parameters[i].initial));
    }
    for (std::size_t slot = 0; slot < pbr_slot_count; ++slot) {
        const PbrTexture& map = *textures_of(pbr)[slot];
        STILLFRAME_TRY(material.set_texture(pbr_texture_names[slot], map.texture, map.sampler));
    }
    return material;
}

} // namespace stillframe
