// The edits of meshes and materials.

#include <stillframe/scene/scene.hpp>

#include "scene/edit_checks.hpp"

#include <algorithm>

namespace stillframe {
namespace {

Failure null_mesh() {
    return fail(ErrorCode::InvalidArgument, "the mesh is null");
}

bool sorts_alike(const Material& a, const Material& b) {
    return a.layout() == b.layout() && a.surface() == b.surface() &&
           std::ranges::equal(a.textures(), b.textures(), {}, &TextureBinding::texture,
                              &TextureBinding::texture);
}

} // namespace

Result<MeshId> Scene::add_mesh(MeshRef mesh) {
    STILLFRAME_TRY(check_editable(*world_));
    if (!mesh) {
        return null_mesh();
    }
    auto& meshes = world_->catalog.meshes;
    return meshes.handle(meshes.add(std::move(mesh), true));
}

Result<MaterialId> Scene::add_material(Material material) {
    STILLFRAME_TRY(check_editable(*world_));
    auto& materials = world_->catalog.materials;
    return materials.handle(materials.add(std::move(material), true));
}

Result<MeshRef> Scene::mesh(MeshId id) const {
    STILLFRAME_TRY(check_mesh_handle(*world_, id));
    return world_->catalog.meshes[id.index];
}

Result<Material> Scene::material(MaterialId id) const {
    STILLFRAME_TRY(check_material_handle(*world_, id));
    return world_->catalog.materials[id.index];
}

Result<> Scene::replace_mesh(MeshId id, MeshRef mesh) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_mesh_handle(*world_, id));
    if (!mesh) {
        return null_mesh();
    }
    if (mesh != world_->catalog.meshes[id.index]) {
        world_->catalog.replace_mesh(id.index, std::move(mesh));
    }
    return {};
}

Result<> Scene::replace_material(MaterialId id, Material material) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_material_handle(*world_, id));
    Material& current = world_->catalog.materials[id.index];
    world_->material_versions += material.version() != current.version() ? 1 : 0;
    world_->catalog.order_changed |= !sorts_alike(material, current);
    current = std::move(material);
    return {};
}

Result<> Scene::replace_texture(const TextureRef& old, const TextureRef& replacement) {
    STILLFRAME_TRY(check_editable(*world_));
    if (!old || !replacement) {
        return fail(ErrorCode::InvalidArgument,
                    "a texture to replace, or to replace it with, is null");
    }
    auto& materials = world_->catalog.materials;
    // Slots that shared a version go on sharing one.
    std::map<Version, Material> successors;
    for (std::uint32_t slot = 0; slot < materials.size(); ++slot) {
        if (!materials.in_use(slot) ||
            std::ranges::count(materials[slot].textures(), old, &TextureBinding::texture) == 0) {
            continue;
        }
        const Material& current = materials[slot];
        const auto [next, is_new] = successors.try_emplace(current.version(), current);
        for (const TextureBinding& binding : current.textures()) {
            if (is_new && binding.texture == old) {
                const std::string& name = current.layout()->desc().textures[binding.slot];
                STILLFRAME_TRY(next->second.set_texture(name, replacement, binding.sampler));
            }
        }
        STILLFRAME_TRY(replace_material(materials.handle(slot), next->second));
    }
    return {};
}

Result<> Scene::set_parameter(MaterialId id, std::string_view name, const ParameterValue& value) {
    STILLFRAME_TRY(check_material_handle(*world_, id));
    const auto parameter = world_->catalog.materials[id.index].layout()->parameter(name);
    STILLFRAME_TRY(parameter);
    return set_parameters({&id, 1}, *parameter, {&value, 1});
}

Result<> Scene::set_parameters(std::span<const MaterialId> ids, ParameterId parameter,
                               std::span<const ParameterValue> values) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_batch_sizes(ids.size(), values.size()));
    auto& materials = world_->catalog.materials;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        STILLFRAME_TRY(check_material_handle(*world_, ids[i]));
        const MaterialLayout& layout = *materials[ids[i].index].layout();
        if (const Result<> checked = layout.check(parameter, values[i]); !checked) {
            return fail_in(checked.error(), "material {}", ids[i].index);
        }
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Material& material = materials[ids[i].index];
        const Version before = material.version();
        STILLFRAME_TRY(material.set(parameter, values[i]));
        world_->material_versions += material.version() != before ? 1 : 0;
    }
    return {};
}

Result<> Scene::remove_mesh(MeshId id) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_mesh_handle(*world_, id));
    world_->catalog.meshes.withdraw(id);
    return {};
}

Result<> Scene::remove_material(MaterialId id) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_material_handle(*world_, id));
    world_->catalog.materials.withdraw(id);
    return {};
}

} // namespace stillframe
