// The scene itself, and the life of its objects.

#include <stillframe/scene/scene.hpp>

#include "scene/edits/checks.hpp"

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

/// A new appearance must keep the joints that the object's riders are on.
Result<> check_riders(const World& world, std::uint32_t object, const Model* model) {
    Result<> result;
    world.hierarchy.for_each_rider(object, [&](std::uint32_t rider) {
        const std::uint32_t joint = world.hierarchy.joint_of(rider);
        const std::string& name = world.shape_of(object).model()->desc().joints[joint].name;
        if (result && (model == nullptr || joint >= model->desc().joints.size() ||
                       model->desc().joints[joint].name != name)) {
            result = fail(ErrorCode::InvalidArgument,
                          "object {} is attached to its joint {} ({}), which the new appearance "
                          "lacks: detach it first",
                          rider, joint, in_quotes(name));
        }
    });
    return result;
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
    const bool drawable = world.objects.slot(id.index).is(&Page::drawable);
    const std::uint32_t parts = drawable ? world.shape_of(id.index).part_count : 0;
    if (part >= parts) {
        return fail(ErrorCode::OutOfRange, "object {} has {} parts, and so no part {}", id.index,
                    parts, part);
    }
    return {};
}

bool has_kept_material(const World& world, ObjectId id, std::uint32_t part) {
    const PartChoices* chosen = world.part_choices.find(id);
    return chosen != nullptr && chosen->kept_material(part) != no_index;
}

Result<> set_column(World& world, Column column, std::span<const ObjectId> ids,
                    std::span<const glm::vec4> values) {
    return editing(world, [&]() -> Result<> {
        STILLFRAME_TRY(check_batch_sizes(ids.size(), values.size()));
        for (std::size_t i = 0; i < ids.size(); ++i) {
            STILLFRAME_TRY(check_object(world, ids[i]));
            if (!is_finite(values[i])) {
                return fail(ErrorCode::NotFinite, "object {}: its {} NaN or infinity", ids[i].index,
                            column == TintColumn ? "tint has" : "values have");
            }
        }
        world.set_column(column, ids, values);
        return {};
    });
}

Result<glm::vec4> value_in(const World& world, Column column, ObjectId id) {
    STILLFRAME_TRY(check_object(world, id));
    const auto [page, lane] = world.objects.slot(id.index);
    return page.value(column, lane);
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
    return editing(*world_, [&]() -> Result<> {
        world_ = std::make_unique<World>();
        return {};
    });
}

Result<ObjectId> Scene::create(const ObjectDesc& desc) {
    ObjectId id;
    return create({&desc, 1}, {&id, 1}).map([&] { return id; });
}

Result<> Scene::create(std::span<const ObjectDesc> descs, std::span<ObjectId> created) {
    return editing(*world_, [&]() -> Result<> {
        STILLFRAME_TRY(check_batch_sizes(created.size(), descs.size()));
        if (descs.size() > ObjectStore::max_objects - object_count()) {
            return fail(ErrorCode::LimitExceeded, "a scene holds at most {} objects",
                        ObjectStore::max_objects);
        }
        for (std::size_t i = 0; i < descs.size(); ++i) {
            if (const Result<> checked = check_desc(*world_, descs[i]); !checked) {
                return descs.size() == 1
                           ? fail_in(checked.error(), "the new object")
                           : fail_in(checked.error(), "new object {} of the batch", i);
            }
        }
        world_->create(descs, created);
        return {};
    });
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
    return editing(*world_, [&]() -> Result<> {
        for (const ObjectId id : ids) {
            STILLFRAME_TRY(check_object(*world_, id));
        }
        world_->destroy(ids);
        return {};
    });
}

bool Scene::contains(ObjectId id) const {
    return world_->objects.contains(id);
}

std::size_t Scene::object_count() const {
    return world_->objects.count();
}

Result<> Scene::set_appearance(ObjectId id, const Appearance& appearance) {
    return editing(*world_, id, [&]() -> Result<> {
        STILLFRAME_TRY(about(id, check_appearance(*world_, appearance)));
        STILLFRAME_TRY(about(id, check_riders(*world_, id.index, appearance.model.get())));
        world_->set_appearance(id.index, appearance);
        return {};
    });
}

Result<MaterialId> Scene::material_of(ObjectId id, std::uint32_t part) const {
    STILLFRAME_TRY(check_object(*world_, id));
    STILLFRAME_TRY(check_part(*world_, id, part));
    if (has_kept_material(*world_, id, part)) {
        return world_->batches.materials.handle(world_->part_choices.find(id)->kept_material(part));
    }
    const std::uint32_t slot = world_->material_of(id.index, part);
    const DrivenModel* driven = world_->driven_models.find(id);
    return world_->batches.materials.handle(driven != nullptr ? driven->source_of(part, slot)
                                                              : slot);
}

Result<> Scene::set_material(ObjectId id, std::uint32_t part, MaterialId material) {
    return editing(*world_, id, [&]() -> Result<> {
        STILLFRAME_TRY(check_part(*world_, id, part));
        STILLFRAME_TRY(check_material_handle(*world_, material));
        if (has_kept_material(*world_, id, part)) {
            world_->part_choices.at(id).keep_material(world_->batches.materials, part,
                                                      material.index);
        } else if (*material_of(id, part) != material) {
            world_->set_material(id.index, part, material.index);
        }
        return {};
    });
}

Result<> Scene::set_part_visible(ObjectId id, std::uint32_t part, bool visible) {
    return editing(*world_, id, [&]() -> Result<> {
        STILLFRAME_TRY(check_part(*world_, id, part));
        world_->set_part_visible(id.index, {part, visible});
        return {};
    });
}

Result<ObjectSettings> Scene::settings(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    const Slot slot = world_->objects.slot(id.index);
    return ObjectSettings{.layers = slot.record().layers,
                          .visible = slot.is(&Page::shown),
                          .casts_shadows = slot.is(&Page::casters),
                          .detail_bias = slot.record().lod_bias,
                          .user_data = slot.record().user_data,
                          .pickable = slot.record().pickable,
                          .receives_decals = slot.record().receives_decals};
}

Result<> Scene::set_settings(ObjectId id, const ObjectSettings& settings) {
    return editing(*world_, id, [&] {
        return about(id, check_settings(settings)).map([&] {
            world_->set_settings(id.index, settings);
        });
    });
}

Result<> Scene::set_visible(ObjectId id, bool visible) {
    return editing(*world_, id, [&]() -> Result<> {
        world_->set_visible(id.index, visible);
        return {};
    });
}

Result<> Scene::set_mobility(ObjectId id, Mobility mobility) {
    return editing(*world_, id, [&]() -> Result<> {
        world_->set_mobility(id.index, mobility);
        return {};
    });
}

Result<> Scene::set_tint(ObjectId id, const glm::vec4& tint) {
    return set_tints({&id, 1}, {&tint, 1});
}

Result<> Scene::set_tints(std::span<const ObjectId> ids, std::span<const glm::vec4> tints) {
    return set_column(*world_, TintColumn, ids, tints);
}

Result<glm::vec4> Scene::tint(ObjectId id) const {
    return value_in(*world_, TintColumn, id);
}

Result<> Scene::set_values(ObjectId id, const glm::vec4& values) {
    return set_values(std::span(&id, 1), std::span(&values, 1));
}

Result<> Scene::set_values(std::span<const ObjectId> ids, std::span<const glm::vec4> values) {
    return set_column(*world_, ValuesColumn, ids, values);
}

Result<glm::vec4> Scene::values(ObjectId id) const {
    return value_in(*world_, ValuesColumn, id);
}

} // namespace stillframe
