#include <stillframe/resource/pbr.hpp>

#include "base/fail.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace stillframe {
namespace {

constexpr std::size_t layer_slot_count = 7;
constexpr std::array<const char*, pbr_slot_count + layer_slot_count> pbr_texture_names{
    "base_color_texture", "metallic_roughness_texture",
    "normal_texture",     "occlusion_texture",
    "emissive_texture",   "layer_texture_0",
    "layer_texture_1",    "layer_texture_2",
    "layer_texture_3",    "layer_texture_4",
    "layer_texture_5",    "layer_texture_6"};

/// A material as its layout has it.
struct Flattened {
    std::vector<Parameter> parameters;
    std::vector<PbrTexture> textures; ///< By slot.

    void add_mappings(std::size_t first_slot) {
        for (std::size_t slot = first_slot; slot < textures.size(); ++slot) {
            const PbrTexture& map = textures[slot];
            const std::string name = pbr_texture_names[slot];
            // v points down, so a counter-clockwise turn of the coordinates takes +u towards -v.
            const float cos = std::cos(map.rotation);
            const float sin = std::sin(map.rotation);
            parameters.push_back({name + "_matrix", glm::vec4{glm::vec2{cos, -sin} * map.scale.x,
                                                              glm::vec2{sin, cos} * map.scale.y}});
            parameters.push_back(
                {name + "_offset", glm::vec4{map.offset, static_cast<float>(map.uv_set), 0.0F}});
        }
    }
};

/// In the order of `PbrBlock`'s fields.
Flattened flatten_base(const Pbr& pbr) {
    Flattened flat{{{"base_color", pbr.base_color},
                    {"emissive", pbr.emissive},
                    {"metallic", pbr.metallic},
                    {"roughness", pbr.roughness},
                    {"normal_scale", pbr.normal_scale},
                    {"occlusion_strength", pbr.occlusion_strength},
                    {"alpha_cutoff", pbr.alpha_cutoff},
                    {"unlit", std::int32_t{pbr.unlit}}},
                   {pbr.base_color_texture, pbr.metallic_roughness_texture, pbr.normal_texture,
                    pbr.occlusion_texture, pbr.emissive_texture}};
    flat.add_mappings(0);
    return flat;
}

/// The parameter `layers` has one bit for each of these, from the lowest.
std::int32_t layer_bits(const Pbr& pbr) {
    const std::array present{pbr.ior || pbr.specular || pbr.specular_glossiness,
                             pbr.specular_glossiness.has_value(),
                             pbr.clearcoat.has_value(),
                             pbr.sheen.has_value(),
                             pbr.iridescence.has_value(),
                             pbr.anisotropy.has_value(),
                             pbr.transmission.has_value(),
                             pbr.transmission && pbr.transmission->dispersion != 0.0F};
    std::int32_t bits = 0;
    for (std::size_t i = 0; i < present.size(); ++i) {
        bits |= present[i] && !pbr.unlit ? 1 << i : 0;
    }
    return bits;
}

/// The layers have twelve uses for a texture, and a material seldom has more than three of them.
/// So they share the slots, and a parameter for each use says which one it reads.
class LayerSlots {
public:
    explicit LayerSlots(std::vector<PbrTexture>& textures) : textures_(textures) {}

    /// Counted from the first that the layers have, or -1 for none.
    std::int32_t slot_of(const PbrTexture& map, bool is_color = false) {
        if (!map.texture) {
            return -1;
        }
        const auto fields = [](const PbrTexture& of) {
            return std::tie(of.texture, of.sampler, of.uv_set, of.scale, of.rotation, of.offset);
        };
        const bool decodes = is_color && map.texture->desc().color_space == ColorSpace::Srgb;
        std::size_t slot = pbr_slot_count;
        while (slot < textures_.size() && (fields(textures_[slot]) != fields(map) ||
                                           ((data_slots >> slot & 1) == 0) != decodes)) {
            ++slot;
        }
        if (slot == textures_.size()) {
            textures_.push_back(map);
            data_slots |= decodes ? 0 : 1 << slot;
        }
        return static_cast<std::int32_t>(slot - pbr_slot_count);
    }

    std::int32_t data_slots = 0; ///< One bit for each whose texture is read as numbers.

private:
    std::vector<PbrTexture>& textures_;
};

Result<Flattened> flatten_layered(const Pbr& pbr) {
    Pbr::Specular specular = pbr.specular.value_or(Pbr::Specular{});
    const auto gloss = pbr.specular_glossiness.value_or(Pbr::SpecularGlossiness{});
    if (pbr.specular_glossiness) {
        specular = {.color = gloss.specular, .color_texture = gloss.texture};
    }
    const auto coat = pbr.clearcoat.value_or(Pbr::Clearcoat{});
    const auto sheen = pbr.sheen.value_or(Pbr::Sheen{});
    const auto film = pbr.iridescence.value_or(Pbr::Iridescence{});
    const auto grain = pbr.anisotropy.value_or(Pbr::Anisotropy{});
    const auto glass = pbr.transmission.value_or(Pbr::Transmission{});

    Flattened flat = flatten_base(pbr);
    LayerSlots slots(flat.textures);
    flat.parameters.insert(
        flat.parameters.end(),
        {{"layers", layer_bits(pbr)},
         {"ior", pbr.ior.value_or(1.5F)},
         {"specular", specular.factor},
         {"glossiness", gloss.glossiness},
         {"specular_color", specular.color},
         {"clearcoat", coat.factor},
         {"sheen_color", sheen.color},
         {"sheen_roughness", sheen.roughness},
         {"attenuation_color", glass.attenuation_color},
         {"inverse_attenuation_distance", 1.0F / std::max(glass.attenuation_distance, 1e-20F)},
         {"clearcoat_roughness", coat.roughness},
         {"clearcoat_normal_scale", coat.normal_scale},
         {"iridescence", film.factor},
         {"iridescence_ior", film.ior},
         {"iridescence_thickness_minimum", film.thickness_minimum},
         {"iridescence_thickness_maximum", film.thickness_maximum},
         {"anisotropy", grain.strength},
         {"anisotropy_rotation", grain.rotation},
         {"transmission", glass.factor},
         {"thickness", glass.thickness},
         {"dispersion", glass.dispersion},
         {"specular_slot", slots.slot_of(specular.texture)},
         {"specular_color_slot", slots.slot_of(specular.color_texture, true)},
         {"clearcoat_slot", slots.slot_of(coat.texture)},
         {"clearcoat_roughness_slot", slots.slot_of(coat.roughness_texture)},
         {"clearcoat_normal_slot", slots.slot_of(coat.normal_texture)},
         {"sheen_color_slot", slots.slot_of(sheen.color_texture, true)},
         {"sheen_roughness_slot", slots.slot_of(sheen.roughness_texture)},
         {"iridescence_slot", slots.slot_of(film.texture)},
         {"iridescence_thickness_slot", slots.slot_of(film.thickness_texture)},
         {"anisotropy_slot", slots.slot_of(grain.texture)},
         {"transmission_slot", slots.slot_of(glass.texture)},
         {"thickness_slot", slots.slot_of(glass.thickness_texture)},
         {"data_slots", slots.data_slots}});
    if (flat.textures.size() > pbr_texture_names.size()) {
        return fail(ErrorCode::LimitExceeded,
                    "a material's layers have {} different textures, and may have {}",
                    flat.textures.size() - pbr_slot_count, layer_slot_count);
    }
    flat.textures.resize(pbr_texture_names.size());
    flat.add_mappings(pbr_slot_count);
    return flat;
}

MaterialLayoutRef layout_like(const char* name, Flattened flat) {
    const auto names = std::span(pbr_texture_names).first(flat.textures.size());
    return *MaterialLayout::create(
        {name, std::move(flat.parameters), {names.begin(), names.end()}});
}

} // namespace

const MaterialLayoutRef& pbr_layout() {
    static const MaterialLayoutRef layout = layout_like("pbr", flatten_base({}));
    return layout;
}

const MaterialLayoutRef& layered_pbr_layout() {
    static const MaterialLayoutRef layout = layout_like("layered pbr", *flatten_layered({}));
    return layout;
}

Result<Material> make_material(const Pbr& pbr) {
    const bool is_layered = layer_bits(pbr) != 0;
    const Result<Flattened> flat = is_layered ? flatten_layered(pbr) : flatten_base(pbr);
    STILLFRAME_TRY(flat);
    Surface surface = pbr.surface;
    surface.transmits = is_layered && pbr.transmission;
    Material material(is_layered ? layered_pbr_layout() : pbr_layout(), surface);
    for (std::uint32_t i = 0; i < flat->parameters.size(); ++i) {
        STILLFRAME_TRY(
            material.set({material.layout()->version(), i}, flat->parameters[i].initial));
    }
    for (std::size_t slot = 0; slot < flat->textures.size(); ++slot) {
        const PbrTexture& map = flat->textures[slot];
        STILLFRAME_TRY(material.set_texture(pbr_texture_names[slot], map.texture, map.sampler));
    }
    return material;
}

} // namespace stillframe
