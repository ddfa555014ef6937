// The scene itself, and the life of its objects.

#include <stillframe/scene/scene.hpp>

#include "scene/edit_checks.hpp"

namespace stillframe {
namespace {

Result<> check_appearance(const World& world, const Appearance& appearance) {
    if (!appearance.mesh && !appearance.material) {
        return {};
    }
    if (appearance.model) {
        return fail(ErrorCode::InvalidArgument,
                    "an appearance is a model, or a mesh with a material, and not both");
    }
    STILLFRAME_TRY(check_mesh_handle(world, appearance.mesh));
    return check_material_handle(world, appearance.material);
}

Result<> check_settings(const ObjectSettings& settings) {
    if (!(settings.detail_bias >= 0.0F)) {
        return fail(ErrorCode::InvalidArgument, "its detail bias is {}: it must be zero or more",
                    settings.detail_bias);
    }
    return {};
}

Result<> check_desc(const World& world, const ObjectDesc& desc) {
    if (desc.parent && !world.objects.contains(desc.parent)) {
        return stale("its parent, object", desc.parent.index);
    }
    STILLFRAME_TRY(check_appearance(world, desc.appearance));
    STILLFRAME_TRY(check_settings(desc.settings));
    return check_placement(desc.transform);
}

Result<> check_part(const World& world, ObjectId id, std::uint32_t part) {
    STILLFRAME_TRY(check_object(world, id));
    const std::uint32_t shape = world.objects.seat(id.index).record().shape;
    const std::size_t parts = shape == no_index ? 0 : world.catalog.shape(shape).batches.size();
    if (part >= parts) {
        return fail(ErrorCode::OutOfRange, "object {} has {} parts, and so no part {}", id.index,
                    parts, part);
    }
    return {};
}

} // namespace

Scene::Scene() : world_(std::make_unique<World>()) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

SceneGeneration Scene::generation() const {
    return world_->generation;
}

Result<> Scene::clear() {
    STILLFRAME_TRY(check_editable(*world_));
    world_ = std::make_unique<World>();
    return {};
}

Result<ObjectId> Scene::create(const ObjectDesc& desc) {
    ObjectId id;
    STILLFRAME_TRY(create({&desc, 1}, {&id, 1}));
    return id;
}

Result<> Scene::create(std::span<const ObjectDesc> descs, std::span<ObjectId> created) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_batch_sizes(created.size(), descs.size()));
    if (descs.size() > ObjectStore::max_objects - object_count()) {
        return fail(ErrorCode::LimitExceeded, "a scene holds at most {} objects",
                    ObjectStore::max_objects);
    }
    for (std::size_t i = 0; i < descs.size(); ++i) {
        if (const Result<> checked = check_desc(*world_, descs[i]); !checked) {
            return descs.size() == 1 ? fail_in(checked.error(), "the new object")
                                     : fail_in(checked.error(), "new object {} of the batch", i);
        }
    }
    world_->create(descs, created);
    return {};
}

Result<ObjectId> Scene::spawn(const ModelRef& model, const Transform& transform) {
    if (!model) {
        return fail(ErrorCode::InvalidArgument, "the model to spawn is null");
    }
    return create({.appearance = {.model = model}, .transform = transform});
}

Result<> Scene::destroy(ObjectId id) {
    return destroy({&id, 1});
}

Result<> Scene::destroy(std::span<const ObjectId> ids) {
    STILLFRAME_TRY(check_editable(*world_));
    for (const ObjectId id : ids) {
        STILLFRAME_TRY(check_object(*world_, id));
    }
    world_->destroy(ids);
    return {};
}

bool Scene::contains(ObjectId id) const {
    return world_->objects.contains(id);
}

std::size_t Scene::object_count() const {
    return world_->objects.count();
}

Result<> Scene::set_appearance(ObjectId id, const Appearance& appearance) {
    STILLFRAME_TRY(check_editable(*world_, id));
    STILLFRAME_TRY(about(id, check_appearance(*world_, appearance)));
    if (Record& record = world_->objects.seat(id.index).record(); record.character != no_index) {
        world_->characters.remove(std::exchange(record.character, no_index));
    }
    world_->set_shape(id.index, world_->catalog.acquire(appearance));
    return {};
}

Result<MaterialId> Scene::material_of(ObjectId id, std::uint32_t part) const {
    STILLFRAME_TRY(check_part(*world_, id, part));
    const Catalog& catalog = world_->catalog;
    const Shape& shape = catalog.shape(world_->objects.seat(id.index).record().shape);
    return catalog.materials.handle(catalog.batches()[shape.batches[part]].material);
}

Result<> Scene::set_material(ObjectId id, std::uint32_t part, MaterialId material) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_part(*world_, id, part));
    STILLFRAME_TRY(check_material_handle(*world_, material));
    if (*material_of(id, part) != material) {
        const std::uint32_t shape = world_->objects.seat(id.index).record().shape;
        world_->set_shape(id.index, world_->catalog.acquire_variant(shape, part, material.index));
    }
    return {};
}

Result<ObjectSettings> Scene::settings(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    const Seat seat = world_->objects.seat(id.index);
    return ObjectSettings{.layers = seat.record().layers,
                          .visible = seat.has(Trait::Visible),
                          .casts_shadows = seat.has(Trait::CastsShadows),
                          .detail_bias = seat.page.detail_biases[seat.lane],
                          .user_data = seat.record().user_data};
}

Result<> Scene::set_settings(ObjectId id, const ObjectSettings& settings) {
    STILLFRAME_TRY(check_editable(*world_, id));
    STILLFRAME_TRY(about(id, check_settings(settings)));
    const Seat seat = world_->objects.seat(id.index);
    if (settings.layers != seat.record().layers || settings.visible != seat.has(Trait::Visible)) {
        world_->revise(id.index);
    }
    seat.page.set_layers(seat.lane, settings.layers);
    seat.page.set(seat.lane, Trait::Visible, settings.visible);
    seat.page.set(seat.lane, Trait::CastsShadows, settings.casts_shadows);
    seat.page.detail_biases[seat.lane] = settings.detail_bias;
    seat.record().user_data = settings.user_data;
    return {};
}

Result<> Scene::set_mobility(ObjectId id, Mobility mobility) {
    STILLFRAME_TRY(check_editable(*world_, id));
    const Seat seat = world_->objects.seat(id.index);
    if (const bool still = mobility == Mobility::Still; still != seat.has(Trait::Still)) {
        seat.page.set(seat.lane, Trait::Still, still);
        world_->refresh(id.index);
    }
    return {};
}

} // namespace stillframe
