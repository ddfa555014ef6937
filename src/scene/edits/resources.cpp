// The edits of meshes and materials.

#include <stillframe/scene/scene.hpp>

#include "scene/edits/checks.hpp"

namespace stillframe {
namespace {

Failure null_mesh() {
    return fail(ErrorCode::InvalidArgument, "the mesh is null");
}

} // namespace

Result<MeshId> Scene::add_mesh(MeshRef mesh) {
    return editing(*world_, [&]() -> Result<MeshId> {
        if (!mesh) {
            return null_mesh();
        }
        auto& meshes = world_->batches.meshes;
        return meshes.handle(meshes.add(std::move(mesh), true));
    });
}

Result<MaterialId> Scene::add_material(const Material& material) {
    return editing(*world_, [&]() -> Result<MaterialId> {
        MaterialTable& materials = world_->batches.materials;
        return materials.handle(materials.add(material, true));
    });
}

Result<MeshRef> Scene::mesh(MeshId id) const {
    STILLFRAME_TRY(check_mesh_handle(*world_, id));
    return world_->batches.meshes[id.index];
}

Result<Material> Scene::material(MaterialId id) const {
    STILLFRAME_TRY(check_material_handle(*world_, id));
    return world_->batches.materials[id.index].material;
}

Result<> Scene::replace_mesh(MeshId id, MeshRef mesh) {
    return editing(*world_, [&]() -> Result<> {
        STILLFRAME_TRY(check_mesh_handle(*world_, id));
        if (!mesh) {
            return null_mesh();
        }
        const bool is_same = mesh == world_->batches.meshes[id.index];
        return is_same ? Result<>{} : world_->replace_mesh(id.index, std::move(mesh));
    });
}

Result<> Scene::replace_material(MaterialId id, const Material& material) {
    return editing(*world_, [&] {
        return check_material_handle(*world_, id).map([&] {
            world_->replace_material(id.index, material);
        });
    });
}

Result<> Scene::replace_texture(const TextureRef& old, const TextureRef& replacement) {
    return editing(*world_, [&]() -> Result<> {
        if (!old || !replacement) {
            return fail(ErrorCode::InvalidArgument,
                        "a texture to replace, or to replace it with, is null");
        }
        world_->batches.materials.replace_texture(old, replacement);
        return {};
    });
}

Result<> Scene::set_parameter(MaterialId id, std::string_view name, const ParameterValue& value) {
    return editing(*world_, [&]() -> Result<> {
        STILLFRAME_TRY(check_material_handle(*world_, id));
        const auto parameter =
            world_->batches.materials[id.index].material.layout()->parameter(name);
        STILLFRAME_TRY(parameter);
        return set_parameters({&id, 1}, *parameter, {&value, 1});
    });
}

Result<> Scene::set_parameters(std::span<const MaterialId> ids, ParameterId parameter,
                               std::span<const ParameterValue> values) {
    return editing(*world_, [&]() -> Result<> {
        STILLFRAME_TRY(check_batch_sizes(ids.size(), values.size()));
        MaterialTable& materials = world_->batches.materials;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            STILLFRAME_TRY(check_material_handle(*world_, ids[i]));
            const MaterialLayout& layout = *materials[ids[i].index].material.layout();
            if (const Result<> checked = layout.check(parameter, values[i]); !checked) {
                return fail_in(checked.error(), "material {}", ids[i].index);
            }
        }
        materials.set_parameters(ids, parameter, values);
        return {};
    });
}

Result<> Scene::remove_mesh(MeshId id) {
    return editing(*world_, [&] {
        return check_mesh_handle(*world_, id).map([&] {
            if (auto& meshes = world_->batches.meshes; meshes.withdraw(id)) {
                meshes.release(id.index);
            }
        });
    });
}

Result<> Scene::remove_material(MaterialId id) {
    return editing(*world_, [&] {
        return check_material_handle(*world_, id).map([&] {
            world_->batches.materials.withdraw(id);
        });
    });
}

} // namespace stillframe
