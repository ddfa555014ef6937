#include "gltf/materials/materials.hpp"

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

} // namespace

const Material& Materials::plan(const Json& index) {
    const Json list = root_["materials"];
    const std::uint32_t number = index ? index.index_in(list) : no_index;
    if (!plans_.contains(number)) {
        const Json json = index ? list.at(number) : index;
        plans_.emplace(number, Plan{json, MaterialValues(json, notes_)});
    }
    return plans_.at(number).material;
}

void Materials::plan_textures() {
    for (auto& [index, plan] : plans_) {
        Pbr drawn = plan.values.in_effect();
        const std::vector<TextureUse> seen = texture_uses(drawn);
        for (const TextureUse& use : texture_uses(plan.values.pbr)) {
            if (std::ranges::find(seen, use.path, &TextureUse::path) != seen.end()) {
                plan_texture(plan, use);
            }
        }
    }
}

void Materials::plan_texture(Plan& plan, const TextureUse& use) {
    const Json info = follow(plan.json, use.path);
    if (!info["index"]) {
        if (!info.members().empty()) {
            notes_.add(info, "it has no index, so the texture is left out");
        }
        return;
    }
    const Json texture = info["index"].item_of(root_["textures"]);
    const Json source = images_.source_of(texture);
    if (!source) {
        notes_.add(texture, "it has no source that is supported, so the texture is left out");
        return;
    }
    *use.map = read_mapping(info);
    if (const Json sampler = texture["sampler"]) {
        use.map->sampler = read_sampler(sampler.item_of(root_["samplers"]), notes_);
    }
    plan.textures.emplace_back(use.map, &images_.plan(source, use.color_space));
}

void Materials::drop_spare_textures(Plan& plan) {
    const auto fits = [&] {
        const Result<Material> made = make_material(plan.values.in_effect());
        return made || made.error().code != ErrorCode::LimitExceeded;
    };
    // They go back in from the most telling on, so one that shares a slot is always kept.
    for (const auto& [map, texture] : plan.textures) {
        map->texture = nullptr;
    }
    const std::vector<TextureUse> uses = texture_uses(plan.values.pbr);
    for (const auto& [map, texture] : plan.textures) {
        map->texture = *texture;
        if (!fits()) {
            map->texture = nullptr;
            notes_.add(follow(plan.json, std::ranges::find(uses, map, &TextureUse::map)->path),
                       "a material's layers may have seven textures, so this one is left out");
        }
    }
}

void Materials::decode() {
    for (auto& [index, plan] : plans_) {
        for (const auto& [map, texture] : plan.textures) {
            map->texture = *texture;
        }
        Result<Material> made = make_material(plan.values.in_effect());
        if (!made && made.error().code == ErrorCode::LimitExceeded) {
            drop_spare_textures(plan);
            made = make_material(plan.values.in_effect());
        }
        plan.material = plan.json.check(std::move(made));
    }
}

} // namespace stillframe::gltf
