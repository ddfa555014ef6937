#include "gltf/materials/material_values.hpp"

#include "gltf/io/text.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::gltf {
namespace {

constexpr const char* metal_rough = "pbrMetallicRoughness";
constexpr const char* khr_anisotropy = "KHR_materials_anisotropy";
constexpr const char* khr_clearcoat = "KHR_materials_clearcoat";
constexpr const char* khr_dispersion = "KHR_materials_dispersion";
constexpr const char* khr_glossiness = "KHR_materials_pbrSpecularGlossiness";
constexpr const char* khr_ior = "KHR_materials_ior";
constexpr const char* khr_iridescence = "KHR_materials_iridescence";
constexpr const char* khr_sheen = "KHR_materials_sheen";
constexpr const char* khr_specular = "KHR_materials_specular";
constexpr const char* khr_transmission = "KHR_materials_transmission";
constexpr const char* khr_volume = "KHR_materials_volume";

constexpr float default_ior = 1.5F;
constexpr float endless_ior = 1e6F;
constexpr float any_size = std::numeric_limits<float>::max();

KeyPath extension_key(const char* extension, const char* key, const char* inner = nullptr) {
    return {"extensions", extension, key, inner};
}

AlphaMode read_alpha_mode(const Json& json, Notes& notes) {
    const std::string mode = lower_case(json.text("opaque"));
    if (mode == "mask") {
        return AlphaMode::Mask;
    }
    if (mode != "blend" && mode != "opaque") {
        notes.add(json, "{} is not OPAQUE, MASK or BLEND, so it is ignored", excerpt(json.text()));
    }
    return mode == "blend" ? AlphaMode::Blend : AlphaMode::Opaque;
}

/// What is left of the pointer past that path, if it starts with it.
std::optional<std::string_view> past_path(std::string_view pointer, const KeyPath& path) {
    for (const char* key : path) {
        if (key != nullptr) {
            if (!pointer.starts_with('/') || !pointer.substr(1).starts_with(key)) {
                return std::nullopt;
            }
            pointer.remove_prefix(1 + std::string_view(key).size());
        }
    }
    return pointer;
}

/// Uses that are mapped alike share a slot, which they must not if a clip may part them. So each
/// gets a scale that differs from the others' in its last digits.
void keep_mappings_apart(Pbr& pbr) {
    const std::vector<TextureUse> uses = texture_uses(pbr);
    for (std::size_t use = pbr_slot_count; use < uses.size(); ++use) {
        for (const TextureUse& later : std::span(uses).subspan(use)) {
            later.map->scale.x = std::nextafter(later.map->scale.x, any_size);
        }
    }
}

void read_field(const Json& material, const Field& field) {
    const Json json = follow(material, field.path);
    if (!json) {
        return;
    }
    if (field.numbers.size() == 1) {
        field.assign(std::array{json.number(0.0F)});
        return;
    }
    // Exporters add or leave out an alpha as they please.
    glm::vec4 color = json.size() == 3 ? glm::vec4(json.numbers(glm::vec3(0.0F)), 1.0F)
                                       : json.numbers(glm::vec4(0.0F));
    field.assign(numbers_of(color));
}

} // namespace

Json follow(Json object, const KeyPath& path) {
    for (const char* key : path) {
        object = key != nullptr ? object[key] : object;
    }
    return object;
}

void Field::assign(std::span<const float> from) const {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const bool is_alpha = i == 3;
        numbers[i] = std::clamp(from[i], least, is_alpha ? 1.0F : most);
    }
}

std::vector<TextureUse> texture_uses(Pbr& pbr) {
    constexpr ColorSpace srgb = ColorSpace::Srgb;
    std::vector<TextureUse> uses{{pbr.specular_glossiness
                                      ? extension_key(khr_glossiness, "diffuseTexture")
                                      : KeyPath{metal_rough, "baseColorTexture"},
                                  &pbr.base_color_texture, srgb}};
    if (pbr.unlit) {
        return uses;
    }
    uses.push_back({{"normalTexture"}, &pbr.normal_texture});
    uses.push_back({{"occlusionTexture"}, &pbr.occlusion_texture});
    uses.push_back({{"emissiveTexture"}, &pbr.emissive_texture, srgb});
    if (!pbr.specular_glossiness) {
        uses.push_back(
            {{metal_rough, "metallicRoughnessTexture"}, &pbr.metallic_roughness_texture});
    }
    const auto add = [&](auto& layer, auto map, const char* extension, const char* key,
                         ColorSpace color_space = ColorSpace::Linear) {
        if (layer) {
            uses.push_back({extension_key(extension, key), &(*layer.*map), color_space});
        }
    };
    // A map that is read from alpha mostly shares its image with a colour, and so its texture too.
    add(pbr.specular_glossiness, &Pbr::SpecularGlossiness::texture, khr_glossiness,
        "specularGlossinessTexture", srgb);
    add(pbr.transmission, &Pbr::Transmission::texture, khr_transmission, "transmissionTexture");
    add(pbr.sheen, &Pbr::Sheen::color_texture, khr_sheen, "sheenColorTexture", srgb);
    add(pbr.clearcoat, &Pbr::Clearcoat::texture, khr_clearcoat, "clearcoatTexture");
    add(pbr.iridescence, &Pbr::Iridescence::texture, khr_iridescence, "iridescenceTexture");
    add(pbr.anisotropy, &Pbr::Anisotropy::texture, khr_anisotropy, "anisotropyTexture");
    add(pbr.specular, &Pbr::Specular::color_texture, khr_specular, "specularColorTexture", srgb);
    add(pbr.specular, &Pbr::Specular::texture, khr_specular, "specularTexture", srgb);
    add(pbr.iridescence, &Pbr::Iridescence::thickness_texture, khr_iridescence,
        "iridescenceThicknessTexture");
    add(pbr.clearcoat, &Pbr::Clearcoat::normal_texture, khr_clearcoat, "clearcoatNormalTexture");
    add(pbr.transmission, &Pbr::Transmission::thickness_texture, khr_volume, "thicknessTexture");
    add(pbr.clearcoat, &Pbr::Clearcoat::roughness_texture, khr_clearcoat,
        "clearcoatRoughnessTexture");
    add(pbr.sheen, &Pbr::Sheen::roughness_texture, khr_sheen, "sheenRoughnessTexture", srgb);
    return uses;
}

MaterialValues::MaterialValues(const Json& json, Notes& notes)
    : pbr{.metallic = 1.0F,
          .unlit = static_cast<bool>(json.extension("KHR_materials_unlit")),
          .surface = {read_alpha_mode(json["alphaMode"], notes), json["doubleSided"].flag()}} {
    const auto open = [&]<class Layer>(std::optional<Layer>& layer, const char* extension) {
        if (json.extension(extension)) {
            layer = Layer{};
        }
    };
    // An unlit material has its colour in the core's place, if it has one there.
    if (!pbr.unlit || !json[metal_rough]) {
        open(pbr.specular_glossiness, khr_glossiness);
    }
    if (!pbr.unlit) {
        open(pbr.clearcoat, khr_clearcoat);
        open(pbr.sheen, khr_sheen);
        open(pbr.iridescence, khr_iridescence);
        open(pbr.anisotropy, khr_anisotropy);
        open(pbr.transmission, khr_transmission);
    }
    if (pbr.specular_glossiness) {
        pbr.metallic = 0.0F;
    } else if (!pbr.unlit) {
        open(pbr.specular, khr_specular);
        pbr.ior = default_ior;
        has_specular_texture_ = json.extension(khr_specular)["specularTexture"] ||
                                json.extension(khr_specular)["specularColorTexture"];
    }
    for (const Field& field : fields()) {
        read_field(json, field);
    }
    // The extension lets zero stand for an index without end.
    if (pbr.ior && json.extension(khr_ior)["ior"].number(default_ior) == 0.0F) {
        pbr.ior = endless_ior;
    }
}

std::vector<Field> MaterialValues::fields() {
    std::vector<Field> all;
    const auto add = [&](const KeyPath& path, auto& value, float least = 0.0F,
                         float most = any_size) {
        all.push_back({path, numbers_of(value), least, most});
    };
    const auto fraction = [&](const KeyPath& path, auto& value) { add(path, value, 0.0F, 1.0F); };

    add({"emissiveFactor"}, pbr.emissive);
    add(extension_key("KHR_materials_emissive_strength", "emissiveStrength"), emissive_strength_);
    add({"normalTexture", "scale"}, pbr.normal_scale, -any_size);
    fraction({"occlusionTexture", "strength"}, pbr.occlusion_strength);
    add({"alphaCutoff"}, pbr.alpha_cutoff, -any_size);
    if (auto& gloss = pbr.specular_glossiness) {
        add(extension_key(khr_glossiness, "diffuseFactor"), pbr.base_color);
        fraction(extension_key(khr_glossiness, "specularFactor"), gloss->specular);
        fraction(extension_key(khr_glossiness, "glossinessFactor"), gloss->glossiness);
    } else {
        add({metal_rough, "baseColorFactor"}, pbr.base_color);
        fraction({metal_rough, "metallicFactor"}, pbr.metallic);
        fraction({metal_rough, "roughnessFactor"}, pbr.roughness);
    }
    if (pbr.ior) {
        add(extension_key(khr_ior, "ior"), *pbr.ior, 1.0F, endless_ior);
    }
    if (auto& specular = pbr.specular) {
        fraction(extension_key(khr_specular, "specularFactor"), specular->factor);
        add(extension_key(khr_specular, "specularColorFactor"), specular->color);
    }
    if (auto& coat = pbr.clearcoat) {
        fraction(extension_key(khr_clearcoat, "clearcoatFactor"), coat->factor);
        fraction(extension_key(khr_clearcoat, "clearcoatRoughnessFactor"), coat->roughness);
        add(extension_key(khr_clearcoat, "clearcoatNormalTexture", "scale"), coat->normal_scale,
            -any_size);
    }
    if (auto& sheen = pbr.sheen) {
        fraction(extension_key(khr_sheen, "sheenColorFactor"), sheen->color);
        fraction(extension_key(khr_sheen, "sheenRoughnessFactor"), sheen->roughness);
    }
    if (auto& film = pbr.iridescence) {
        fraction(extension_key(khr_iridescence, "iridescenceFactor"), film->factor);
        add(extension_key(khr_iridescence, "iridescenceIor"), film->ior, 1.0F);
        add(extension_key(khr_iridescence, "iridescenceThicknessMinimum"), film->thickness_minimum);
        add(extension_key(khr_iridescence, "iridescenceThicknessMaximum"), film->thickness_maximum);
    }
    if (auto& grain = pbr.anisotropy) {
        fraction(extension_key(khr_anisotropy, "anisotropyStrength"), grain->strength);
        add(extension_key(khr_anisotropy, "anisotropyRotation"), grain->rotation, -any_size);
    }
    if (auto& glass = pbr.transmission) {
        fraction(extension_key(khr_transmission, "transmissionFactor"), glass->factor);
        add(extension_key(khr_volume, "thicknessFactor"), glass->thickness);
        add(extension_key(khr_volume, "attenuationDistance"), glass->attenuation_distance);
        fraction(extension_key(khr_volume, "attenuationColor"), glass->attenuation_color);
        add(extension_key(khr_dispersion, "dispersion"), glass->dispersion);
    }
    return all;
}

std::optional<Field> MaterialValues::animate(std::string_view pointer) {
    const auto take = [&](const Field& field) {
        if (std::string_view(field.path[0]) == "extensions") {
            animated_extensions_.insert(field.path[1]);
        }
        return field;
    };
    if (pbr.ior == endless_ior && past_path(pointer, extension_key(khr_ior, "ior"))) {
        return std::nullopt;
    }
    for (const Field& field : fields()) {
        if (past_path(pointer, field.path) == "") {
            return take(field);
        }
    }
    for (const auto& [path, map, color_space] : texture_uses(pbr)) {
        const std::string_view inner = past_path(pointer, path).value_or("");
        for (const auto& [key, numbers] : {std::pair{"offset", numbers_of(map->offset)},
                                           {"rotation", numbers_of(map->rotation)},
                                           {"scale", numbers_of(map->scale)}}) {
            if (past_path(inner, extension_key("KHR_texture_transform", key)) == "") {
                has_animated_mapping_ = true;
                return take({path, numbers, -any_size});
            }
        }
    }
    return std::nullopt;
}

Pbr MaterialValues::in_effect() const {
    Pbr drawn = pbr;
    drawn.emissive *= emissive_strength_;
    const auto drop_if = [&](auto& layer, const char* extension, const auto& is_idle) {
        if (layer && is_idle(*layer) && !animated_extensions_.contains(extension)) {
            layer.reset();
        }
    };
    const auto has_no_factor = [](const auto& layer) { return layer.factor == 0.0F; };
    drop_if(drawn.ior, khr_ior, [](float ior) { return ior == default_ior; });
    drop_if(drawn.specular, khr_specular, [&](const Pbr::Specular& layer) {
        return layer.factor == 1.0F && layer.color == glm::vec3(1.0F) && !has_specular_texture_;
    });
    drop_if(drawn.sheen, khr_sheen,
            [](const Pbr::Sheen& layer) { return layer.color == glm::vec3(0.0F); });
    drop_if(drawn.anisotropy, khr_anisotropy,
            [](const Pbr::Anisotropy& layer) { return layer.strength == 0.0F; });
    drop_if(drawn.clearcoat, khr_clearcoat, has_no_factor);
    drop_if(drawn.iridescence, khr_iridescence, has_no_factor);
    drop_if(drawn.transmission, khr_transmission, has_no_factor);
    if (auto& glass = drawn.transmission) {
        // Exporters write zero for "none".
        if (glass->attenuation_distance == 0.0F) {
            glass->attenuation_distance = std::numeric_limits<float>::infinity();
        }
        // A material with no dispersion at all is drawn by a shader that has none to animate.
        if (animated_extensions_.contains(khr_dispersion)) {
            glass->dispersion = std::max(glass->dispersion, 1e-9F);
        } else if (glass->thickness == 0.0F && !animated_extensions_.contains(khr_volume)) {
            glass->dispersion = 0.0F;
        }
    }
    if (has_animated_mapping_) {
        keep_mappings_apart(drawn);
    }
    return drawn;
}

} // namespace stillframe::gltf
