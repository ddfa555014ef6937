#include "scene/world.hpp"

#include "base/continuity.hpp"
#include "base/prefetch.hpp"
#include "base/rollback.hpp"
#include "resource/models/rig.hpp"

#include <stillframe/resource/pbr.hpp>

namespace stillframe {
namespace {

/// Each scene starts its generations somewhere else, so a handle from another scene, or from before
/// a clear, is stale here. The golden ratio keeps the starts of any two scenes far apart.
std::uint32_t first_generation_of(SceneGeneration scene) {
    return static_cast<std::uint32_t>(scene.value * 0x9e3779b97f4a7c15 >> 32);
}

} // namespace

World::World()
    : objects(first_generation_of(generation)), batches(first_generation_of(generation)) {}

void World::create(std::span<const ObjectDesc> descs, std::span<ObjectId> created) {
    constexpr std::size_t ahead = 6;
    std::size_t count = 0;
    Rollback made([&] { destroy(created.first(count)); });
    for (std::size_t i = 0; i < descs.size(); ++i) {
        for (; count < std::min(i + ahead, descs.size()); ++count) {
            created[count] = objects.open();
        }
        set_up(created[i].index, descs[i]);
    }
    made.commit();
}

void World::set_up(std::uint32_t object, const ObjectDesc& desc) {
    objects.start(object, desc.transform);
    objects.slot(object).set(&Page::still, desc.mobility == Mobility::Still);
    set_settings(object, desc.settings);
    set_appearance(object, desc.appearance);
    if (desc.parent) {
        hierarchy.set_parent(object, desc.parent.index);
        spread_concealment(object);
    }
}

void World::destroy(std::span<const ObjectId> ids) {
    constexpr std::size_t ahead = 12;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i + ahead < ids.size() && objects.contains(ids[i + ahead])) {
            const auto [page, lane] = objects.slot(ids[i + ahead].index);
            prefetch(page.flipped, page.resting, page.alive, page.has_components,
                     page.records[lane]);
            index.prefetch_location(ids[i + ahead].index);
        }
        if (i + ahead / 2 < ids.size()) {
            index.prefetch_cell(ids[i + ahead / 2].index);
        }
        // It may have gone already, with an ancestor earlier in the batch.
        if (objects.contains(ids[i])) {
            destroy_tree(ids[i].index);
        }
    }
}

void World::destroy_tree(std::uint32_t top) {
    for (std::uint32_t at = top; at != no_index;) {
        if (const std::uint32_t node = hierarchy.node_of(at); node != no_index) {
            const Hierarchy::Siblings last = hierarchy[node].children.back();
            at = last.page * page_capacity + *EachLane(last.lanes);
        } else {
            erase(std::exchange(at, at == top ? no_index : hierarchy.parent_of(at)));
        }
    }
}

void World::erase(std::uint32_t object) {
    const Slot slot = objects.slot(object);
    if (slot.is(&Page::has_components)) {
        const ObjectId id = objects.handle(object);
        if (const Decal* decal = decals.find(id)) {
            batches.materials.release(decal->material.index);
        }
        cameras.remove(id);
        lights.remove(id);
        decals.remove(id);
        reset_driven(id);
        lit_models.remove(id);
        driven_models.remove(id);
        part_choices.remove(id);
    }
    if (slot.is(&Page::children)) {
        hierarchy.set_parent(object, no_index);
    }
    index.forget(object);
    drop_pose(slot.record());
    swap_shape(object, no_index);
    objects.close(object);
}

void World::set_appearance(std::uint32_t object, const Appearance& appearance) {
    const Slot slot = objects.slot(object);
    if (mesh_users_) {
        mesh_users_->reserve(batches.meshes.size(), objects.generations().size());
    }
    if (appearance.model && slot.is(&Page::parents)) {
        evaluator_.reserve(*appearance.model);
    }
    if (appearance.model && !appearance.model->desc().lights.empty()) {
        slot.set(&Page::has_components, true);
        lit_models.add(objects.handle(object), {});
    }
    if (appearance.model &&
        (appearance.model->rig().drives_lights || !appearance.model->rig().driven_parts.empty())) {
        slot.set(&Page::has_components, true);
        driven_models.add(objects.handle(object), {});
    }
    swap_shape(object, shapes.acquire(appearance));
    hierarchy.note_layers(object);
    if (slot.is(&Page::has_components)) {
        reset_driven(objects.handle(object));
    }
    drop_pose(slot.record());
    slot.record().continuity += reshaping_step;
    refit(object);
    refit_riders(object);
}

void World::set_material(std::uint32_t object, std::uint32_t part, std::uint32_t material) {
    const Record& held = objects.slot(object).record();
    const bool had_margin = shapes[held.shape].margin > 0.0F;
    swap_shape(object, shapes.acquire_variant(held.shape, part, material));
    const Shape& shape = shapes[held.shape];
    if (had_margin || shape.margin > 0.0F) {
        refit(object);
        return;
    }
    const std::uint32_t record = shape.record_of(part);
    index.touch(record < shape.separate_in(held) ? Item{object, record} : Item{object});
}

void World::swap_shape(std::uint32_t object, std::uint32_t shape) {
    const Slot slot = objects.slot(object);
    const std::uint32_t old = std::exchange(slot.record().shape, shape);
    if (mesh_users_) {
        if (const std::uint32_t mesh = lone_mesh_of(old); mesh != no_index) {
            mesh_users_->remove(mesh, object);
        }
        if (const std::uint32_t mesh = lone_mesh_of(shape); mesh != no_index) {
            mesh_users_->add(mesh, object);
        }
    }
    const auto parts_of = [&](std::uint32_t one) -> std::size_t {
        return one == no_index ? 0 : shapes[one].part_count;
    };
    const std::size_t parts = parts_of(shape);
    drawable_parts += parts - parts_of(old);
    drawable_objects += (parts > 0 ? 1 : 0) - (slot.is(&Page::drawable) ? 1 : 0);
    slot.set(&Page::drawable, parts > 0);
    slot.set(&Page::compound, parts > 1);
    shapes.release(old);
}

std::uint32_t World::lone_mesh_of(std::uint32_t shape) const {
    const bool is_lone = shape != no_index && shapes[shape].compiled == nullptr;
    return is_lone ? batches.batch_of(shapes[shape].only_key).mesh : no_index;
}

void World::set_settings(std::uint32_t object, const ObjectSettings& settings) {
    const Slot slot = objects.slot(object);
    Record& record = slot.record();
    const bool visible = settings.visible && !slot.is(&Page::concealed);
    if (settings.layers != record.layers || visible != slot.is(&Page::visible)) {
        revise(object);
    } else if (settings.casts_shadows != slot.is(&Page::casters) ||
               settings.detail_bias != record.lod_bias || settings.user_data != record.user_data ||
               settings.pickable != record.pickable ||
               settings.receives_decals != record.receives_decals) {
        index.touch(object, false);
    }
    slot.set(&Page::shown, settings.visible);
    slot.set(&Page::visible, visible);
    slot.set(&Page::casters, settings.casts_shadows);
    record.layers = settings.layers;
    record.lod_bias = settings.detail_bias;
    record.user_data = settings.user_data;
    record.pickable = settings.pickable;
    record.receives_decals = settings.receives_decals;
    hierarchy.note_layers(object);
    all_receive_decals = all_receive_decals && settings.receives_decals;
}

void World::set_visible(std::uint32_t object, bool visible) {
    objects.slot(object).set(&Page::shown, visible);
    objects.slot(object).set(&Page::switched_off, !visible);
    spread_concealment(object);
}

void World::spread_concealment(std::uint32_t top) {
    // It gives whether the object's children must be looked at too.
    const auto update = [&](std::uint32_t object) {
        const Slot slot = objects.slot(object);
        const std::uint32_t parent = hierarchy.parent_of(object);
        const bool was_concealed = slot.is(&Page::concealed);
        const bool is_concealed = slot.is(&Page::switched_off) ||
                                  (parent != no_index && objects.slot(parent).is(&Page::concealed));
        slot.set(&Page::concealed, is_concealed);
        if (const bool visible = slot.is(&Page::shown) && !is_concealed;
            visible != slot.is(&Page::visible)) {
            revise(object);
            slot.set(&Page::visible, visible);
        }
        return is_concealed != was_concealed;
    };
    if (const std::uint32_t node = hierarchy.node_of(top); update(top) && node != no_index) {
        hierarchy.descend(node, [&](Hierarchy::Siblings siblings) {
            Lanes changed = 0;
            for (const std::uint32_t lane : EachLane(siblings.lanes)) {
                set_lane(changed, lane, update(siblings.page * page_capacity + lane));
            }
            return changed;
        });
    }
}

void World::set_mobility(std::uint32_t object, Mobility mobility) {
    const Slot slot = objects.slot(object);
    const bool still = mobility == Mobility::Still;
    if (still == slot.is(&Page::still)) {
        return;
    }
    // Settling cuts the pose of a still object that has moved, and may or may not have done so yet.
    if (const std::uint32_t pose = slot.record().pose;
        pose != no_index && slot.page.step == objects.step() && slot.is(&Page::cut)) {
        poses[pose].cut(objects.step());
    }
    slot.set(&Page::still, still);
    if (still && (!slot.is(&Page::resting) || slot.is(&Page::moved))) {
        objects.cut_step(object);
        slot.set(&Page::born, true);
    }
    refit(object);
}

void World::set_parent(std::uint32_t object, std::uint32_t parent, std::uint32_t joint) {
    if (joint != no_index) {
        evaluator_.reserve(*shape_of(parent).model());
    }
    hierarchy.set_parent(object, parent, joint);
    if (joint != no_index) {
        fit_socket(object);
    }
    objects.note_jump(object);
    spread_concealment(object);
}

void World::set_part_visible(std::uint32_t object, PartChoice choice) {
    objects.slot(object).set(&Page::has_components, true);
    part_choices.add(objects.handle(object), {});
    part_choices.at(objects.handle(object)).choose(*this, object, choice);
}

// Every fragment of it is cut out, so it is absent from shadows, picks and depth as well.
std::uint32_t World::unseen_material() {
    if (unseen_material_ == no_index) {
        const Pbr unseen{
            .base_color = glm::vec4{0.0F}, .unlit = true, .surface = {AlphaMode::Mask}};
        unseen_material_ = batches.materials.add(*make_material(unseen), false);
    }
    return unseen_material_;
}

void World::teleport(std::uint32_t object, const Transform& transform) {
    objects.note_jump(object);
    objects.write_move(object, transform);
    if (const std::uint32_t pose = objects.slot(object).record().pose; pose != no_index) {
        poses[pose].cut(objects.step());
    }
}

void World::set_column(Column column, std::span<const ObjectId> ids,
                       std::span<const glm::vec4> values) {
    for (const ObjectId id : ids) {
        objects.reserve_column(id.index, column);
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Slot slot = objects.slot(ids[i].index);
        glm::vec4& held = (*slot.page.columns[column])[slot.lane];
        if (std::exchange(held, values[i]) != values[i] && slot.is(&Page::resting)) {
            index.touch(ids[i].index, false);
            resting_revision += column == ValuesColumn ? 1 : 0;
        }
    }
}

Result<> World::replace_mesh(std::uint32_t slot, MeshRef mesh) {
    if (!mesh_users_) {
        list_mesh_users();
    }
    const MeshUsers& users = *mesh_users_;
    for (std::uint32_t at = users.first(slot); at != no_index; at = users.next(at)) {
        if (const std::uint32_t pose = objects.slot(at).record().pose; pose != no_index) {
            if (const Result<> fits = poses[pose].check_fits(*mesh); !fits) {
                return fail_in(fits.error(), "object {}", at);
            }
        }
    }
    batches.reserve_levels(*mesh, batches.meshes.users(slot));

    // The old mesh lives to the end, so that its address still tells who has yet to hear.
    std::swap(batches.meshes[slot], mesh);
    for (std::uint32_t at = users.first(slot); at != no_index; at = users.next(at)) {
        Record& record = objects.slot(at).record();
        record.continuity += reshaping_step;
        shapes.follow_mesh(record.shape);
        if (record.pose != no_index) {
            poses[record.pose].refit(*batches.meshes[slot]);
        }
        refit(at);
    }
    return {};
}

void World::replace_material(std::uint32_t slot, const Material& material) {
    const auto margins_of = [](const Material& one) {
        return std::pair(one.layout()->desc().max_displacement, one.surface().billboard);
    };
    const bool same_margins = margins_of(batches.materials[slot].material) == margins_of(material);
    batches.materials.replace(slot, material);
    if (same_margins) {
        return;
    }
    shapes.follow_margins();
    for (std::uint32_t number = 0; number < objects.pages().size(); ++number) {
        const Page* page = objects.pages()[number].get();
        for (const std::uint32_t lane : EachLane(page != nullptr ? page->drawable : 0)) {
            const Shape& shape = shapes[page->records[lane].shape];
            if (std::ranges::any_of(std::span(shape.keys(), shape.part_count), [&](DrawKey key) {
                    return batches.batch_of(key).material == slot;
                })) {
                refit(number * page_capacity + lane);
            }
        }
    }
}

void World::list_mesh_users() {
    MeshUsers users;
    users.reserve(batches.meshes.size(), objects.generations().size());
    for (std::uint32_t number = 0; number < objects.pages().size(); ++number) {
        const Page* page = objects.pages()[number].get();
        for (const std::uint32_t lane : EachLane(page != nullptr ? page->drawable : 0)) {
            if (const std::uint32_t mesh = lone_mesh_of(page->records[lane].shape);
                mesh != no_index) {
                users.add(mesh, number * page_capacity + lane);
            }
        }
    }
    mesh_users_ = std::move(users);
}

void World::add_pose(std::uint32_t object) {
    const Slot slot = objects.slot(object);
    Record& record = slot.record();
    record.pose = poses.add(PoseState(shapes.subject_of(shapes[record.shape])));
    if (slot.page.step == objects.step() && slot.is(&Page::cut)) {
        poses[record.pose].cut(objects.step());
    }
    refit(object);
}

void World::reset_driven(ObjectId id) {
    if (part_choices.find(id) != nullptr) {
        part_choices.at(id).reset(batches.materials);
    }
    if (driven_models.find(id) != nullptr) {
        driven_models.at(id).reset(batches.materials);
        if (lit_models.find(id) != nullptr) {
            lit_models.at(id).clear();
        }
    }
}

void World::drive_models(float blend) {
    driven_models.compact();
    for (const auto& entry : driven_models.entries()) {
        const ObjectId id = entry.object;
        const Model* model = model_of(id.index);
        if (model == nullptr) {
            continue;
        }
        const auto [page, lane] = objects.slot(id.index);
        cut_still_poses(page, page.jumped & Lanes{1} << lane);
        const AnimationMoment animation = animation_of(id.index, {objects.step(), blend});
        if (model->rig().drives_lights) {
            sample_lights(*model, animation, lit_models.at(id));
        }
        driven_models.at(id).apply(*this, id.index, animation);
    }
}

void World::drop_pose(Record& record) {
    if (record.pose != no_index) {
        poses.remove(std::exchange(record.pose, no_index));
    }
}

void World::refit(std::uint32_t object) {
    if (objects.slot(object).is(&Page::resting)) {
        index.remove(object);
        ++resting_revision;
    }
    refit_pose(object);
}

void World::refit_pose(std::uint32_t object) {
    const Slot slot = objects.slot(object);
    const Record& record = slot.record();
    float radius = 0.0F;
    bool posed = false;
    if (slot.is(&Page::drawable)) {
        const Shape& shape = shapes[record.shape];
        const CullSphere sphere = local_sphere_of({object}, record, shape, poses);
        radius = glm::length(sphere.center) + sphere.radius;
        posed = record.pose != no_index || shape.deforms;
    }
    if (const std::uint32_t node = hierarchy.node_of(object); node != no_index) {
        radius = std::max(radius, hierarchy[node].reach);
    }
    objects.set_radius(object, radius);
    slot.set(&Page::posed, posed);
    slot.set(&Page::resized, true);
    if (slot.is(&Page::resting)) {
        index.remove_whole(object);
        slot.set(&Page::unindexed, true);
    }
    ++slot.page.revisions[slot.lane];
    objects.changed_pages.add(object / page_capacity);
}

void World::revise(std::uint32_t object) {
    const Slot slot = objects.slot(object);
    ++slot.page.revisions[slot.lane];
    if (slot.is(&Page::resting)) {
        index.touch(object, true);
    }
}

} // namespace stillframe
