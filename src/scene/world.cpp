#include "scene/world.hpp"

#include "base/prefetch.hpp"

#include <cmath>

namespace stillframe {
namespace {

/// Each scene starts its generations somewhere else, so a handle from another scene, or from before
/// a clear, is stale here. The golden ratio keeps the starts of any two scenes far apart.
std::uint32_t first_generation_of(SceneGeneration scene) {
    return static_cast<std::uint32_t>(scene.value * 0x9e3779b97f4a7c15 >> 32);
}

} // namespace

World::World()
    : objects(first_generation_of(generation)), catalog(first_generation_of(generation)) {}

void World::create(std::span<const ObjectDesc> descs, std::span<ObjectId> created) {
    // The next few objects' pages are fetched while these few are made.
    const auto few_from = [&](std::size_t first) {
        const std::span rest = descs.subspan(std::min(first, descs.size()));
        return rest.first(std::min(SpatialIndex::guesses_at_once, rest.size()));
    };
    SpatialIndex::Guesses coming = index.guess_leaves(objects, few_from(0));
    for (std::size_t first = 0; first < descs.size(); first += SpatialIndex::guesses_at_once) {
        const std::span few = few_from(first);
        const SpatialIndex::Guesses guesses =
            std::exchange(coming, index.guess_leaves(objects, few_from(first + few.size())));
        std::array<std::uint32_t, SpatialIndex::guesses_at_once> shapes;
        for (std::size_t i = 0; i < few.size(); ++i) {
            shapes[i] = catalog.acquire(few[i].appearance);
        }
        for (std::size_t i = 0; i < few.size(); ++i) {
            created[first + i] = create_one(few[i], shapes[i], guesses[i]);
        }
    }
}

ObjectId World::create_one(const ObjectDesc& desc, std::uint32_t shape,
                           std::uint32_t guessed_leaf) {
    Resident resident{.placement = Placement(desc.transform),
                      .record = {.id = objects.open_handle(),
                                 .user_data = desc.settings.user_data,
                                 .shape = shape,
                                 .layers = desc.settings.layers},
                      .detail_bias = desc.settings.detail_bias};
    resident.traits.set(Trait::Visible, desc.settings.visible);
    resident.traits.set(Trait::CastsShadows, desc.settings.casts_shadows);
    resident.traits.set(Trait::Still, desc.mobility == Mobility::Still);
    derive_traits(resident);
    enter_shape(resident.record);
    house(resident, guessed_leaf);

    const ObjectId id = resident.record.id;
    if (desc.parent) {
        set_parent(id.index, desc.parent);
    } else if (hierarchy.step() > 0 && desc.mobility == Mobility::Moving) {
        // It has no earlier step, so a move within this one must not be blended.
        hierarchy.jump(node_of(id.index), resident.placement);
    }
    return id;
}

void World::destroy(std::span<const ObjectId> ids) {
    constexpr std::size_t ahead = 8;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i + ahead < ids.size() && objects.contains(ids[i + ahead])) {
            const auto [page, lane] = objects.seat(ids[i + ahead].index);
            prefetch(page.traits, page.occupied, page.spheres[lane].radius, page.records[lane]);
        }
        // It may have gone already, with an ancestor earlier in the batch.
        if (objects.contains(ids[i])) {
            destroy_tree(ids[i].index);
        }
    }
}

void World::destroy_tree(std::uint32_t object) {
    const std::uint32_t top = objects.entry(object).node;
    for (std::uint32_t at = top; at != no_index;) {
        while (hierarchy[at].first_child != no_index) {
            at = hierarchy[at].first_child;
        }
        const std::uint32_t leaf = std::exchange(at, at == top ? no_index : hierarchy[at].parent);
        if (leaf != top) {
            erase(hierarchy[leaf].object);
        }
        hierarchy.remove(leaf);
    }
    erase(object);
}

void World::erase(std::uint32_t object) {
    const Seat seat = objects.seat(object);
    const Record& record = seat.record();
    if (seat.has(Trait::Attached)) {
        if (const Decal* decal = decals.find(record.id)) {
            catalog.materials.release(decal->material.index);
        }
        cameras.remove(record.id);
        lights.remove(record.id);
        decals.remove(record.id);
    }
    if (record.character != no_index) {
        characters.remove(record.character);
    }
    leave_shape(record);
    evict(object);
    objects.close_handle(object);
}

void World::set_shape(std::uint32_t object, std::uint32_t shape) {
    Record& record = objects.seat(object).record();
    leave_shape(record);
    record.shape = shape;
    enter_shape(record);
    refresh(object);
}

void World::enter_shape(const Record& record) {
    if (record.shape == no_index) {
        return;
    }
    const Shape& shape = catalog.shape(record.shape);
    drawable_objects += shape.drawable ? 1 : 0;
    if (shape.lit) {
        lit_models.add(record.id, {});
    }
}

void World::leave_shape(const Record& record) {
    if (record.shape == no_index) {
        return;
    }
    const Shape& shape = catalog.shape(record.shape);
    drawable_objects -= shape.drawable ? 1 : 0;
    if (shape.lit) {
        lit_models.remove(record.id);
    }
    catalog.release(record.shape);
}

void World::set_parent(std::uint32_t object, ObjectId parent) {
    const std::uint32_t node = node_of(object);
    hierarchy.set_parent(node, parent ? node_of(parent.index) : no_index);
}

std::uint32_t World::node_of(std::uint32_t object) {
    ObjectStore::Entry& entry = objects.entry(object);
    if (entry.node == no_index) {
        entry.node = hierarchy.add(object, objects.seat(object).placement());
    }
    return entry.node;
}

void World::move(std::uint32_t object, const Placement& local) {
    if (objects.seat(object).has(Trait::Still)) {
        teleport(object, local);
    } else if (objects.entry(object).node != no_index || hierarchy.step() > 0) {
        hierarchy.move(node_of(object), local);
    } else {
        show(object, local, false);
    }
}

void World::teleport(std::uint32_t object, const Placement& local) {
    if (const std::uint32_t character = objects.seat(object).record().character;
        character != no_index) {
        characters[character].cut(hierarchy.step());
    }
    const bool may_blend = hierarchy.step() > 0 && !objects.seat(object).has(Trait::Still);
    if (objects.entry(object).node != no_index || may_blend) {
        hierarchy.jump(node_of(object), local);
        revise(object);
    } else {
        show(object, local, true);
    }
}

const Placement& World::local_placement(std::uint32_t object) const {
    const std::uint32_t node = objects.entries()[object].node;
    return node == no_index ? objects.seat(object).placement() : hierarchy[node].local;
}

glm::dmat3 World::facing(std::uint32_t object) const {
    const Placement& local = local_placement(object);
    if (local.is_affine() || !shown(object).is_affine()) {
        return shown(object).facing();
    }
    // Its own scale has been multiplied in with its ancestors'. Only its signs would matter.
    glm::mat3 basis = shown(object).basis();
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        basis[axis] *= std::copysign(1.0F, local.scale()[axis]);
    }
    return facing_of(basis);
}

template <class Placed>
CullSphere World::show(std::uint32_t object, const Placed& placed, bool jumped) {
    const Seat seat = objects.seat(object);
    seat.page.set(seat.lane, Trait::Parked, false);
    seat.placement().assign(placed);
    if (seat.has(Trait::Still)) {
        rehouse(object);
        return CullSphere::everywhere();
    }
    const CullSphere sphere = objects.own_sphere(object).placed(placed);
    seat.page.spheres[seat.lane] = sphere;
    if (jumped) {
        revise(object);
    }
    // Views and lights are planned before any tree is revealed.
    return seat.has(Trait::Attached) ? CullSphere::everywhere() : sphere;
}

template CullSphere World::show(std::uint32_t, const Placement&, bool);
template CullSphere World::show(std::uint32_t, const Affine&, bool);

void World::park(std::uint32_t object) {
    const Seat seat = objects.seat(object);
    seat.page.set(seat.lane, Trait::Parked, true);
}

PoseState& World::character_of(std::uint32_t object) {
    const Seat seat = objects.seat(object);
    Record& record = seat.record();
    if (record.character == no_index) {
        record.character = characters.add(PoseState(catalog.subject(record.shape)));
        seat.page.set(seat.lane, Trait::Plain, false);
        revise(object); // Its box is now the one around its sphere.
    }
    return characters[record.character];
}

Sphere World::local_sphere(const Record& record) const {
    if (record.character != no_index) {
        return characters[record.character].bounds();
    }
    return record.shape == no_index ? Sphere{} : catalog.shape(record.shape).sphere;
}

Box World::local_box(const Record& record) const {
    const bool at_rest = record.character == no_index && record.shape != no_index;
    return at_rest ? catalog.shape(record.shape).box : local_sphere(record).box();
}

void World::derive_traits(Resident& resident) const {
    const Record& record = resident.record;
    const Shape* shape = record.shape == no_index ? nullptr : &catalog.shape(record.shape);
    const bool drawable = shape != nullptr && shape->drawable;
    resident.traits.set(Trait::Drawable, drawable);
    if (shape != nullptr && shape->lit) {
        resident.traits.set(Trait::Attached, true);
    }
    resident.traits.set(Trait::Plain, drawable && shape->plain && record.character == no_index);
    resident.traits.set(Trait::Levelled, drawable && shape->levelled);
    resident.sphere = CullSphere::around(local_sphere(record)).placed(resident.placement);
}

void World::house(const Resident& resident, std::uint32_t guessed_leaf) {
    const std::uint32_t object = resident.record.id.index;
    objects.entry(object).own_radius = ObjectStore::Entry::still;
    if (!resident.traits.has(Trait::Still)) {
        objects.set_own_sphere(object, CullSphere::around(local_sphere(resident.record)));
    } else if (resident.sphere.radius <= SpatialIndex::max_radius) {
        index.insert(objects, resident, guessed_leaf);
        return;
    }
    objects.add_loose(resident);
}

void World::evict(std::uint32_t object) {
    if (objects.seat(object).page.cell == no_index) {
        objects.remove_loose(object);
    } else {
        index.remove(objects, object);
    }
}

void World::refresh(std::uint32_t object) {
    rehouse(object);
    if (const std::uint32_t node = objects.entry(object).node; node != no_index) {
        hierarchy.mark_dirty(node);
    }
}

void World::rehouse(std::uint32_t object) {
    const Seat seat = objects.seat(object);
    Resident resident = seat.page.read(seat.lane);
    ++resident.record.revision;
    derive_traits(resident);
    evict(object);
    house(resident);
}

void World::revise(std::uint32_t object) {
    const Seat seat = objects.seat(object);
    ++seat.record().revision;
    ++seat.page.revision;
}

void World::settle(float blend) {
    catalog.collect();
    apply_replaced_meshes();
    hierarchy.resolve(*this, blend);
    if (std::exchange(catalog.order_changed, false)) {
        order.rebuild(catalog);
    }
    cameras.compact();
    lights.compact();
    decals.compact();
    lit_models.compact();
}

/// One pass over the objects serves any number of replacements.
void World::apply_replaced_meshes() {
    if (!catalog.mark_outdated_shapes()) {
        return;
    }
    outdated_objects_.clear();
    for (std::uint32_t number = 0; number < objects.page_limit(); ++number) {
        const Page* page = objects.find_page(number);
        for (const std::uint32_t lane :
             EachLane(page != nullptr ? page->with(Trait::Drawable) : 0)) {
            if (catalog.shape(page->records[lane].shape).outdated) {
                outdated_objects_.push_back(page->records[lane].id.index);
            }
        }
    }
    for (const std::uint32_t object : outdated_objects_) {
        if (Record& record = objects.seat(object).record(); record.character != no_index) {
            const Mesh& mesh = catalog.mesh_of(catalog.shape(record.shape), 0);
            if (characters[record.character].check_fits(mesh)) {
                characters[record.character].refit(mesh);
            } else {
                characters.remove(std::exchange(record.character, no_index));
            }
        }
        refresh(object);
    }
    catalog.clear_outdated_marks();
}

} // namespace stillframe
