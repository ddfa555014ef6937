#include <stillframe/resource/material.hpp>

#include "base/fail.hpp"
#include "resource/materials/parameter_bytes.hpp"

#include <stillframe/resource/pbr.hpp>

#include <algorithm>
#include <cstring>

namespace stillframe {

Material::Material() : Material(pbr_layout()) {}

Material::Material(MaterialLayoutRef layout, Surface surface) : values_(new Values) {
    if (!layout) {
        detail::throw_error({ErrorCode::InvalidArgument,
                             "a material's layout is null: give it one, such as pbr_layout()"});
    }
    Values& first = next_version();
    first.surface = surface;
    first.bytes.resize(layout->block_size());
    for (std::size_t i = 0; i < layout->offsets().size(); ++i) {
        std::ranges::copy(bytes_of(layout->desc().parameters[i].initial),
                          first.bytes.begin() + layout->offsets()[i]);
    }
    first.layout = std::move(layout);
}

void Material::unshare() {
    if (!values_.unique()) {
        values_ = detail::Shared(new Values(values()));
    }
}

// Frames copy the bytes that they need, so a version that no other material refers to cannot be
// seen again. Its storage becomes the next version's, and a steady stream of edits allocates
// nothing.
Material::Values& Material::next_version() {
    unshare();
    auto& next = values_.as<Values>();
    next.version = Version::fresh();
    return next;
}

Result<ParameterValue> Material::get(std::string_view name) const {
    const auto id = layout()->parameter(name);
    STILLFRAME_TRY(id);
    ParameterValue value = layout()->desc().parameters[id->index].initial;
    const std::byte* stored = &bytes()[layout()->offsets()[id->index]];
    std::visit([&](auto& held) { std::memcpy(&held, stored, sizeof held); }, value);
    return value;
}

Result<> Material::set(std::string_view name, const ParameterValue& value) {
    const auto id = layout()->parameter(name);
    STILLFRAME_TRY(id);
    return set(*id, value);
}

Result<> Material::set(ParameterId id, const ParameterValue& value) {
    STILLFRAME_TRY(layout()->check(id, value));
    write(id, value);
    return {};
}

bool Material::write(ParameterId id, const ParameterValue& value) {
    const std::uint32_t offset = layout()->offsets()[id.index];
    const std::span packed = bytes_of(value);
    if (std::memcmp(&bytes()[offset], packed.data(), packed.size()) == 0) {
        return false;
    }
    std::memcpy(&next_version().bytes[offset], packed.data(), packed.size());
    return true;
}

Result<> Material::set_texture(std::string_view name, TextureRef texture, Sampler sampler) {
    const auto slot = layout()->texture_slot(name);
    STILLFRAME_TRY(slot);
    const auto place = std::ranges::lower_bound(textures(), *slot, {}, &TextureBinding::slot);
    const bool bound = place != textures().end() && place->slot == *slot;
    if (bound ? place->texture == texture && place->sampler == sampler : !texture) {
        return {};
    }

    const auto position = place - textures().begin();
    std::vector<TextureBinding>& bindings = next_version().textures;
    if (bound) {
        bindings.erase(bindings.begin() + position);
    }
    if (texture) {
        bindings.insert(bindings.begin() + position, {*slot, std::move(texture), sampler});
    }
    return {};
}

void Material::set_surface(Surface surface) {
    if (surface != values().surface) {
        next_version().surface = surface;
    }
}

} // namespace stillframe
