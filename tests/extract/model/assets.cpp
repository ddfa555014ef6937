#include "extract/model/assets.hpp"

#include "support/stage.hpp"

namespace stillframe::test {
namespace {

MeshDesc random_box(Dice& dice) {
    MeshDesc desc = cube_desc(dice.one_in(4) ? 3 : 12);
    const glm::vec3 offset = dice.one_in(2) ? glm::vec3{0.0F} : dice.within(6);
    const glm::vec3 size = (dice.within(0.6F) + 1.0F) * dice.between(0.2F, 5.0F);
    for (glm::vec3& position : desc.positions) {
        position = position * size + offset;
    }
    return desc;
}

MeshRef finish_mesh(Dice& dice, MeshDesc desc, bool levels) {
    if (levels && !dice.one_in(3)) {
        MeshDesc coarse = desc;
        float below_pixels = dice.between(30, 120);
        for (std::uint32_t left = 1 + dice.below(2); left > 0; --left, below_pixels /= 4) {
            coarse.indices.resize(coarse.indices.size() - 36);
            desc.coarser.push_back({ok(Mesh::create(coarse)), below_pixels});
        }
    }
    return ok(Mesh::create(desc));
}

ClipRef random_clip(Dice& dice, std::uint32_t joints) {
    ClipDesc clip;
    const auto add = [&](Property property, std::uint32_t target, const auto& key) {
        Channel channel{.property = property, .target = target, .times = {0.0F, 0.7F, 2.0F}};
        for (std::size_t i = 0; i < channel.times.size(); ++i) {
            const auto value = key();
            for (glm::length_t component = 0; component < value.length(); ++component) {
                channel.values.push_back(value[component]);
            }
        }
        clip.channels.push_back(channel);
    };
    // The root travels far, so bounds that ignore the clip would lose the model.
    add(Property::Translation, 0, [&] { return dice.within(15); });
    for (std::uint32_t joint = 1; joint < joints; ++joint) {
        if (!dice.one_in(4)) {
            add(Property::Rotation, joint, [&] { return dice.rotation(); });
        }
        if (dice.one_in(3)) {
            add(Property::Scale, joint, [&] { return dice.within(0.3F) + 1.0F; });
        }
    }
    add(Property::MorphWeights, 0, [&] { return glm::vec2(dice.within(1.5F)); });
    return ok(Clip::create(clip));
}

} // namespace

Transform unmirrored_transform(Dice& dice, float reach) {
    return {dice.within(reach), dice.rotation(), dice.within(0.4F) + 1.0F};
}

MeshRef random_rigid_mesh(Dice& dice, bool levels) {
    return finish_mesh(dice, random_box(dice), levels);
}

MeshRef random_deformable_mesh(Dice& dice, bool levels) {
    MeshDesc desc = random_box(dice);
    desc.influences = 2;
    desc.morph_targets.resize(targets_of_a_mesh);
    for (std::uint32_t vertex = 0; vertex < desc.positions.size(); ++vertex) {
        for (std::uint32_t i = 0; i < desc.influences; ++i) {
            desc.joints.push_back(static_cast<std::uint16_t>((vertex + i) % joints_of_a_mesh));
            desc.weights.push_back(dice.between(0.05F, 1));
        }
        for (MorphTarget& target : desc.morph_targets) {
            target.positions.push_back(dice.within(morph_reach));
        }
    }
    return finish_mesh(dice, desc, levels);
}

Material random_material(Dice& dice) {
    using enum AlphaMode;
    return ok(make_material(
        {.roughness = dice.between(0, 1),
         .surface = {one_of(dice, std::array{Opaque, Opaque, Mask, Blend}), dice.one_in(4)}}));
}

PartsBin::PartsBin(Dice& dice, bool levels) {
    for (int i = 0; i < 3; ++i) {
        rigid_meshes.push_back(random_rigid_mesh(dice, levels));
        deformable_meshes.push_back(random_deformable_mesh(dice, levels));
        materials.push_back(random_material(dice));
    }
    materials.emplace_back();
}

ModelRef PartsBin::rigid_model(Dice& dice, std::uint32_t parts, float reach) const {
    ModelDesc desc{.name = "rigid model"};
    for (std::uint32_t i = 0; i < parts; ++i) {
        desc.parts.push_back(
            {.mesh = one_of(dice, rigid_meshes),
             .material = one_of(dice, materials),
             .mount = {.offset = dice.one_in(8) ? Affine{} : Affine(dice.transform(reach))}});
    }
    return ok(Model::create(desc));
}

ModelRef PartsBin::jointed_model(Dice& dice, std::uint32_t skinned_parts,
                                 std::uint32_t rigid_parts) const {
    ModelDesc desc{.name = "jointed model",
                   .joints = {{.scale = {dice.one_in(4) ? -1.0F : 1.0F, 1.0F, 1.0F}}},
                   .skins = std::vector<Skin>(2),
                   .morph_weights = {0.5F, 0.0F, 0.25F}};
    const std::uint32_t joints = 2 + dice.below(7);
    for (std::uint32_t i = 1; i < joints; ++i) {
        desc.joints.push_back(
            {.parent = dice.below(i), .translation = dice.within(2), .rotation = dice.rotation()});
    }
    for (Skin& skin : desc.skins) {
        for (std::uint32_t left = joints_of_a_mesh + dice.below(3); left > 0; --left) {
            skin.joints.push_back(dice.below(joints));
            skin.inverse_binds.push_back(Matrix3x4::from(Affine(unmirrored_transform(dice, 1))));
        }
    }
    for (std::uint32_t i = 0; i < skinned_parts + rigid_parts; ++i) {
        const bool skinned = i < skinned_parts;
        desc.parts.push_back(
            {.mesh = one_of(dice, skinned || dice.one_in(4) ? deformable_meshes : rigid_meshes),
             .material = one_of(dice, materials),
             .mount = {dice.one_in(5) ? no_index : dice.below(joints), Affine(dice.transform(3))},
             .skin = skinned ? dice.below(2) : no_index,
             .first_weight = dice.one_in(3) ? no_index : dice.below(2)});
    }
    desc.clips = {random_clip(dice, joints), random_clip(dice, joints)};
    return ok(Model::create(desc));
}

} // namespace stillframe::test
