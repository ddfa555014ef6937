#pragma once

#include <stillframe/resource/material.hpp>

#include "scene/resources/slot_table.hpp"

#include <set>

namespace stillframe {

/// A scene's materials, and which of them use each texture. An edit that throws changes nothing.
class MaterialTable {
public:
    struct Entry {
        Material material;
        /// What draws are grouped by. Slots that hold the same version have the same lineage, and
        /// a slot whose values change in every frame keeps its own.
        Version lineage;
        bool is_edited = false;
        std::uint64_t order_stamp = 0; ///< Changes when its draws may have to sort elsewhere.
    };

    explicit MaterialTable(std::uint32_t first_generation) : slots_(first_generation) {}

    [[nodiscard]] bool contains(MaterialId id) const { return slots_.contains(id); }
    [[nodiscard]] MaterialId handle(std::uint32_t slot) const { return slots_.handle(slot); }
    [[nodiscard]] const Entry& operator[](std::uint32_t slot) const { return slots_[slot]; }
    /// Every slot is below this.
    [[nodiscard]] std::uint32_t size() const { return slots_.size(); }
    /// The highest `order_stamp`.
    [[nodiscard]] std::uint64_t order_stamp() const { return order_stamp_; }
    /// How many versions the scene's edits have ever made.
    [[nodiscard]] std::uint64_t versions_made() const { return versions_made_; }

    /// With one user: the host, or else the caller.
    [[nodiscard]] std::uint32_t add(const Material& material, bool held_by_host);
    void retain(std::uint32_t slot) { slots_.retain(slot); }
    void release(std::uint32_t slot);
    void withdraw(MaterialId id);

    void replace(std::uint32_t slot, const Material& material);
    void replace_texture(const TextureRef& old, const TextureRef& replacement);
    /// The values must have passed their layouts' checks.
    void set_parameters(std::span<const MaterialId> ids, ParameterId parameter,
                        std::span<const ParameterValue> values);

private:
    using TextureUsers = std::set<std::pair<Version, std::uint32_t>>;

    static void list_textures(const Material& material, std::uint32_t slot, TextureUsers& into);
    void forget_textures(std::uint32_t slot);
    /// The caller lists its textures.
    void put(std::uint32_t slot, const Material& material);

    SlotTable<MaterialId, Entry> slots_;
    TextureUsers texture_users_; ///< Pairs of a texture and a slot that binds it.
    std::uint64_t order_stamp_ = 0;
    std::uint64_t versions_made_ = 0;
};

} // namespace stillframe
