#pragma once

#include "vulkan/frame/draw_table.hpp"
#include "vulkan/pipelines/material_program.hpp"

namespace stillframe::vulkan {

class FramePlan;

/// One of the snapshot's materials, ready to bind.
struct PlannedMaterial {
    MaterialBinding binding;
    Features features = 0; ///< Of its surface, its slots and its shader.
    bool reads_later_uv_sets = false;
    bool postponed = false; ///< The budget has no room for its textures, so it is not drawn.
};

/// Where a surface is unlit, or emits at least `feature::least_glow`.
enum class Glow : std::uint8_t { None, InPlaces, AllOver };

/// What the renderer can tell of a material from its parameters, if it is built in.
struct MaterialTraits {
    bool unlit = false;
    bool emits = false;
    Glow glow = Glow::InPlaces; ///< Only its shader knows which places.
    bool may_be_solid = true;   ///< Its alpha can reach one.
    bool may_be_metal = true;
};

/// A frame's materials, by their indices in the snapshot.
class FrameMaterials {
public:
    /// Stages the blocks that the device lacks.
    explicit FrameMaterials(FramePlan& plan);

    [[nodiscard]] const MaterialProgram& program(std::uint32_t index) const;
    [[nodiscard]] MaterialTraits traits(std::uint32_t index) const { return traits_[index]; }
    [[nodiscard]] bool any_unlit() const { return any_unlit_; }
    /// Stages its textures, if the device lacks them.
    [[nodiscard]] const PlannedMaterial& operator[](std::uint32_t index);

private:
    struct Layout {
        const MaterialProgram* program = nullptr;
        vk::DescriptorSet untextured;
    };

    /// Null if it is postponed.
    vk::DescriptorSet set_of(const FrameMaterial& material);

    FramePlan& plan_;
    std::pmr::vector<Layout> layouts_;
    std::pmr::vector<PlannedMaterial> materials_;
    std::pmr::vector<MaterialTraits> traits_;
    bool any_unlit_ = false;
};

/// Whether any of its textures is one that cameras draw into.
[[nodiscard]] inline bool shows_an_image(const Snapshot& frame, const FrameMaterial& material) {
    return std::ranges::any_of(frame[material.textures], [&](const FrameTexture& bound) {
        return frame.textures()[bound.texture]->host_handle().has_value();
    });
}

/// Added light blocks none, and a billboard has no one shape in the world.
[[nodiscard]] inline bool casts_shadows(Surface surface) {
    return surface.alpha != AlphaMode::Additive && !surface.billboard;
}

/// Whether its shadow needs its shader, and not just its mesh.
[[nodiscard]] inline bool shapes_shadow(Surface surface, const MaterialProgram& program) {
    return surface.alpha != AlphaMode::Opaque || surface.transmits ||
           (program.features & feature::displaced) != 0;
}

} // namespace stillframe::vulkan
