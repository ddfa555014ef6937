#pragma once

// Random meshes, materials and models. Every mesh is a box of eight vertices.

#include <stillframe/resource/model.hpp>

#include "support/dice.hpp"

#include <vector>

namespace stillframe::test {

/// What every deformable mesh reads.
inline constexpr std::uint32_t joints_of_a_mesh = 3;
inline constexpr std::uint32_t targets_of_a_mesh = 2;
/// No morph target moves a vertex further along any axis.
inline constexpr float morph_reach = 2.0F;

/// Most are heavy enough to be worth an occlusion test. With `levels`, most have coarser ones.
[[nodiscard]] MeshRef random_rigid_mesh(Dice& dice, bool levels);
[[nodiscard]] MeshRef random_deformable_mesh(Dice& dice, bool levels);
/// Opaque, masked or blended.
[[nodiscard]] Material random_material(Dice& dice);

/// What models are made of, so that they share it with each other and with lone objects.
struct PartsBin {
    std::vector<MeshRef> rigid_meshes;
    std::vector<MeshRef> deformable_meshes;
    std::vector<Material> materials;

    PartsBin(Dice& dice, bool levels);

    /// With no joints. Its parts lie within `reach` of its origin, and some are mirrored.
    [[nodiscard]] ModelRef rigid_model(Dice& dice, std::uint32_t parts, float reach) const;
    /// With two clips. All its joints are mirrored or none is, so its skins have one winding.
    [[nodiscard]] ModelRef jointed_model(Dice& dice, std::uint32_t skinned_parts,
                                         std::uint32_t rigid_parts) const;
};

template <class Values>
const auto& one_of(Dice& dice, const Values& values) {
    return values[dice.below(values.size())];
}

/// Uneven, and never mirrored.
[[nodiscard]] Transform unmirrored_transform(Dice& dice, float reach);

} // namespace stillframe::test
