#include "scene/resources/material_table.hpp"

#include <map>

namespace stillframe {

// An edit lists its new textures apart, and merges that list in once nothing more can throw.

std::uint32_t MaterialTable::add(const Material& material, bool held_by_host) {
    TextureUsers added;
    list_textures(material, slots_.next_index(), added);
    const std::uint32_t slot = slots_.add({material, material.version()}, held_by_host);
    texture_users_.merge(added);
    return slot;
}

void MaterialTable::release(std::uint32_t slot) {
    if (slots_.users(slot) == 1) {
        forget_textures(slot);
    }
    slots_.release(slot);
}

void MaterialTable::withdraw(MaterialId id) {
    if (slots_.withdraw(id)) {
        release(id.index);
    }
}

void MaterialTable::replace(std::uint32_t slot, const Material& material) {
    if (material.version() != slots_[slot].material.version()) {
        TextureUsers added;
        list_textures(material, slot, added);
        put(slot, material);
        texture_users_.merge(added);
    }
}

void MaterialTable::replace_texture(const TextureRef& old, const TextureRef& replacement) {
    // Slots that shared a version go on sharing one.
    std::map<Version, Material> successors;
    std::vector<std::pair<std::uint32_t, const Material*>> edits;
    TextureUsers added;
    for (auto user = texture_users_.lower_bound({old->version(), 0});
         old != replacement && user != texture_users_.end() && user->first == old->version();
         ++user) {
        const Material& current = slots_[user->second].material;
        const auto [next, is_new] = successors.try_emplace(current.version(), current);
        for (const TextureBinding& binding : current.textures()) {
            if (is_new && binding.texture == old) {
                const std::string& name = current.layout()->desc().textures[binding.slot];
                must(next->second.set_texture(name, replacement, binding.sampler));
            }
        }
        edits.emplace_back(user->second, &next->second);
        list_textures(next->second, user->second, added);
    }
    for (const auto& [slot, material] : edits) {
        put(slot, *material);
    }
    texture_users_.merge(added);
}

void MaterialTable::set_parameters(std::span<const MaterialId> ids, ParameterId parameter,
                                   std::span<const ParameterValue> values) {
    for (const MaterialId id : ids) {
        slots_[id.index].material.unshare();
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Entry& entry = slots_[ids[i].index];
        if (!entry.material.write(parameter, values[i])) {
            continue;
        }
        ++versions_made_;
        if (!std::exchange(entry.is_edited, true)) {
            entry.lineage = entry.material.version();
            entry.order_stamp = ++order_stamp_;
        }
    }
}

void MaterialTable::list_textures(const Material& material, std::uint32_t slot,
                                  TextureUsers& into) {
    for (const TextureBinding& binding : material.textures()) {
        into.emplace(binding.texture->version(), slot);
    }
}

void MaterialTable::forget_textures(std::uint32_t slot) {
    for (const TextureBinding& binding : slots_[slot].material.textures()) {
        texture_users_.erase({binding.texture->version(), slot});
    }
}

void MaterialTable::put(std::uint32_t slot, const Material& material) {
    forget_textures(slot);
    slots_[slot] = {material, material.version(), false, ++order_stamp_};
    ++versions_made_;
}

} // namespace stillframe
