// The edits of cameras, lights, decals and the sky.

#include <stillframe/scene/scene.hpp>

#include "resource/models/description_checks.hpp"
#include "scene/edits/checks.hpp"

namespace stillframe {
namespace {

/// `held` is the material that the decal has now, which it may keep after the host has removed it.
Result<> check_decal(const World& world, const Decal& decal, MaterialId held = {}) {
    if (!is_finite(decal.size) || std::min({decal.size.x, decal.size.y, decal.size.z}) <= 0.0F) {
        return fail(ErrorCode::InvalidArgument, "a decal's size must be finite and above zero");
    }
    return held && decal.material == held ? Result<>{}
                                          : check_material_handle(world, decal.material);
}

template <class Id, class Value>
Result<Id> create_with(Scene& scene, World& world, const ObjectDesc& desc,
                       Components<Value>& components, const Value& value) {
    const Result<ObjectId> object = scene.create(desc);
    STILLFRAME_TRY(object);
    Rollback made([&] { world.destroy({&*object, 1}); });
    components.add(*object, value);
    made.commit();
    world.objects.slot(object->index).set(&Page::has_components, true);
    return Id{*object};
}

template <class Value>
Result<Value> component_of(const Components<Value>& components, std::string_view kind,
                           ObjectId id) {
    if (const Value* value = components.find(id)) {
        return *value;
    }
    return stale(kind, id.index);
}

/// Whether what one saw hidden is hidden from the other, standing in the same place.
bool sees_alike(const Camera& a, const Camera& b) {
    return a.projection == b.projection && a.size == b.size && a.eye == b.eye &&
           a.layers == b.layers;
}

} // namespace

Result<CameraId> Scene::add_camera(const Camera& camera, const Transform& transform) {
    return editing(*world_, [&]() -> Result<CameraId> {
        STILLFRAME_TRY(check_camera(camera));
        return create_with<CameraId>(*this, *world_, {.transform = transform}, world_->cameras,
                                     camera);
    });
}

Result<LightId> Scene::add_light(const Light& light, const Transform& transform) {
    return editing(*world_, [&]() -> Result<LightId> {
        STILLFRAME_TRY(check_light(light));
        const ObjectDesc desc{.transform = transform, .settings = {.layers = all_layers}};
        return create_with<LightId>(*this, *world_, desc, world_->lights, light);
    });
}

Result<DecalId> Scene::add_decal(const Decal& decal, const Transform& transform) {
    return editing(*world_, [&]() -> Result<DecalId> {
        STILLFRAME_TRY(check_decal(*world_, decal));
        auto id =
            create_with<DecalId>(*this, *world_, {.transform = transform}, world_->decals, decal);
        if (id) {
            world_->batches.materials.retain(decal.material.index);
        }
        return id;
    });
}

Result<Camera> Scene::camera(CameraId id) const {
    return component_of(world_->cameras, "camera", id);
}

Result<Light> Scene::light(LightId id) const {
    return component_of(world_->lights, "light", id);
}

Result<Decal> Scene::decal(DecalId id) const {
    return component_of(world_->decals, "decal", id);
}

Result<> Scene::set_camera(CameraId id, const Camera& camera) {
    return editing(*world_, [&]() -> Result<> {
        STILLFRAME_TRY(this->camera(id));
        STILLFRAME_TRY(check_camera(camera));
        if (!sees_alike(std::exchange(world_->cameras.at(id), camera), camera)) {
            world_->revise(id.index);
        }
        return {};
    });
}

Result<> Scene::set_light(LightId id, const Light& light) {
    return editing(*world_, [&]() -> Result<> {
        STILLFRAME_TRY(this->light(id));
        return check_light(light).map([&] { world_->lights.at(id) = light; });
    });
}

Result<> Scene::set_decal(DecalId id, const Decal& decal) {
    return editing(*world_, [&]() -> Result<> {
        STILLFRAME_TRY(this->decal(id));
        STILLFRAME_TRY(check_decal(*world_, decal, world_->decals.at(id).material));
        MaterialTable& materials = world_->batches.materials;
        materials.retain(decal.material.index);
        materials.release(std::exchange(world_->decals.at(id), decal).material.index);
        return {};
    });
}

const Sky& Scene::sky() const {
    return world_->sky;
}

Result<> Scene::set_sky(const Sky& sky) {
    return editing(*world_, [&] { return check_sky(sky).map([&] { world_->sky = sky; }); });
}

} // namespace stillframe
