#include "gltf/materials/materials.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace stillframe::gltf {
namespace {

enum GlConstant : std::uint16_t {
    GlNearest = 9728,
    GlLinear = 9729,
    GlNearestMipmapNearest = 9984,
    GlLinearMipmapNearest = 9985,
    GlNearestMipmapLinear = 9986,
    GlLinearMipmapLinear = 9987,
    GlRepeat = 10497,
    GlClampToEdge = 33071,
    GlMirroredRepeat = 33648,
};

bool is_any_of(const Json& constant, std::initializer_list<GlConstant> choices) {
    const double value = constant.precise(0.0);
    return std::ranges::any_of(choices, [&](int choice) { return choice == value; });
}

Wrap read_wrap(const Json& wrap) {
    if (is_any_of(wrap, {GlClampToEdge})) {
        return Wrap::Clamp;
    }
    return is_any_of(wrap, {GlMirroredRepeat}) ? Wrap::Mirror : Wrap::Repeat;
}

Filter read_filter(const Json& filter) {
    return is_any_of(filter, {GlNearest, GlNearestMipmapNearest, GlNearestMipmapLinear})
               ? Filter::Nearest
               : Filter::Linear;
}

MipFilter read_mip_filter(const Json& filter) {
    if (is_any_of(filter, {GlNearest, GlLinear})) {
        return MipFilter::None;
    }
    return is_any_of(filter, {GlNearestMipmapNearest, GlLinearMipmapNearest}) ? MipFilter::Nearest
                                                                              : MipFilter::Linear;
}

void note_unknown_constant(const Json& constant, std::initializer_list<GlConstant> known,
                           Notes& notes) {
    // Exporters write zero for "none".
    if (constant.precise(0.0) != 0.0 && !is_any_of(constant, known)) {
        notes.add(constant, "{} is not a value that glTF has here, so it is ignored",
                  constant.precise(0.0));
    }
}

Sampler read_sampler(const Json& json, Notes& notes) {
    for (const char* filter : {"magFilter", "minFilter"}) {
        note_unknown_constant(json[filter],
                              {GlNearest, GlLinear, GlNearestMipmapNearest, GlLinearMipmapNearest,
                               GlNearestMipmapLinear, GlLinearMipmapLinear},
                              notes);
    }
    for (const char* wrap : {"wrapS", "wrapT"}) {
        note_unknown_constant(json[wrap], {GlRepeat, GlClampToEdge, GlMirroredRepeat}, notes);
    }
    return {.magnify = read_filter(json["magFilter"]),
            .minify = read_filter(json["minFilter"]),
            .mip = read_mip_filter(json["minFilter"]),
            .wrap_u = read_wrap(json["wrapS"]),
            .wrap_v = read_wrap(json["wrapT"])};
}

PbrTexture read_mapping(const Json& info) {
    const Json transform = info.extension("KHR_texture_transform");
    const std::uint64_t uv_set = transform["texCoord"].integer(info["texCoord"].integer(0));
    return {.uv_set = static_cast<std::uint32_t>(std::min<std::uint64_t>(uv_set, 0xffff)),
            .scale = transform["scale"].numbers(glm::vec2(1.0F)),
            .rotation = transform["rotation"].number(0.0F),
            .offset = transform["offset"].numbers(glm::vec2(0.0F))};
}

/// Exporters add or leave out an alpha as they please.
glm::vec4 read_color(const Json& json, const glm::vec4& fallback) {
    const glm::vec4 color =
        json.size() == 3 ? glm::vec4(json.numbers(glm::vec3(0.0F)), 1.0F) : json.numbers(fallback);
    return {glm::max(glm::vec3(color), 0.0F), glm::clamp(color.a, 0.0F, 1.0F)};
}

float read_fraction(const Json& json) {
    return std::clamp(json.number(1.0F), 0.0F, 1.0F);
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

Pbr read_factors(const Json& json, Notes& notes) {
    const Json pbr = json["pbrMetallicRoughness"];
    const float strength =
        json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1.0F);
    return {.base_color = read_color(pbr["baseColorFactor"], glm::vec4(1.0F)),
            .metallic = read_fraction(pbr["metallicFactor"]),
            .roughness = read_fraction(pbr["roughnessFactor"]),
            .emissive = glm::vec3(read_color(json["emissiveFactor"], glm::vec4(0.0F))) *
                        std::max(strength, 0.0F),
            .normal_scale = json["normalTexture"]["scale"].number(1.0F),
            .occlusion_strength = read_fraction(json["occlusionTexture"]["strength"]),
            .alpha_cutoff = json["alphaCutoff"].number(0.5F),
            .unlit = static_cast<bool>(json.extension("KHR_materials_unlit")),
            .surface = {read_alpha_mode(json["alphaMode"], notes), json["doubleSided"].flag()}};
}

} // namespace

const Material& Materials::plan(const Json& index) {
    const Json list = root_["materials"];
    const auto [entry, is_new] = plans_.try_emplace(index ? index.index_in(list) : no_index);
    Plan& plan = entry->second;
    if (is_new) {
        plan.json = index ? list.at(entry->first) : index;
        plan.pbr = read_factors(plan.json, notes_);
        plan_textures(plan);
    }
    return plan.material;
}

void Materials::plan_textures(Plan& plan) {
    const auto add = [&](PbrTexture& slot, const Json& info, ColorSpace color_space) {
        if (!info["index"]) {
            if (!info.members().empty()) {
                notes_.add(info, "it has no index, so the texture is left out");
            }
            return;
        }
        const Json texture = info["index"].item_of(root_["textures"]);
        const Json webp = texture.extension("EXT_texture_webp")["source"];
        if (const Json source = webp ? webp : texture["source"]) {
            slot = read_mapping(info);
            if (const Json sampler = texture["sampler"]) {
                slot.sampler = read_sampler(sampler.item_of(root_["samplers"]), notes_);
            }
            plan.textures.emplace_back(&slot, &images_.plan(source, color_space));
        } else {
            notes_.add(texture, "it has no source that is supported, so the texture is left out");
        }
    };
    Pbr& pbr = plan.pbr;
    const Json inner = plan.json["pbrMetallicRoughness"];
    add(pbr.base_color_texture, inner["baseColorTexture"], ColorSpace::Srgb);
    if (!pbr.unlit) {
        add(pbr.metallic_roughness_texture, inner["metallicRoughnessTexture"], ColorSpace::Linear);
        add(pbr.normal_texture, plan.json["normalTexture"], ColorSpace::Linear);
        add(pbr.occlusion_texture, plan.json["occlusionTexture"], ColorSpace::Linear);
        add(pbr.emissive_texture, plan.json["emissiveTexture"], ColorSpace::Srgb);
    }
}

void Materials::decode() {
    for (auto& [index, plan] : plans_) {
        for (const auto& [slot, texture] : plan.textures) {
            slot->texture = *texture;
        }
        plan.material = plan.json.check(make_material(plan.pbr));
    }
}

} // namespace stillframe::gltf
