#include "extract/model/editor.hpp"

#include "support/results.hpp"

namespace stillframe::test {
namespace {

/// What a game's step would do to it.
Transform nudged(Dice& dice, Transform transform) {
    transform.position += dice.within(1.5F);
    transform.rotation = transform.rotation * glm::normalize(glm::quat{8.0F, dice.within(1)});
    return transform;
}

} // namespace

Transform Editor::random_transform(const ListedObject* parent) {
    Transform transform = dice_.transform(5);
    if (parent == nullptr) {
        transform.position = somewhere(dice_, 60);
        transform.scale *= dice_.one_in(80) ? 200.0F : 1.0F;
    }
    transform.rotation *= dice_.one_in(8) ? -2.5F : 1.0F;
    return transform;
}

void Editor::cut(ListedObject& object) const {
    object.before.reset();
    object.cut = object.pose.cut = true;
    object.teleported_in = frames + 1;
}

void Editor::teleport(ListedObject& object, const Transform& transform) {
    note(fmt::format("teleport {} to {}", object.name, text_of(transform.position)));
    ok(scene.teleport(object.id, transform));
    object.placement = {transform};
    cut(object);
}

/// All the placements are matrices, or none is.
void Editor::move(std::span<ListedObject* const> objects,
                  std::span<const GivenPlacement> placements) {
    std::vector<ObjectId> ids;
    std::vector<Transform> transforms;
    std::vector<Affine> affines;
    std::string names;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        ListedObject& object = *objects[i];
        if (object.mobility == Mobility::Still) {
            cut(object);
        } else if (stepping_ && !object.cut) {
            object.before = object.before.value_or(object.placement);
            if (!has_one_blend(*object.before, placements[i])) {
                teleport(object, placements[i].transform);
            }
        }
        object.placement = placements[i];
        ids.push_back(object.id);
        names += " " + object.name;
        if (placements[i].affine) {
            affines.push_back(*placements[i].affine);
        } else {
            transforms.push_back(placements[i].transform);
        }
    }
    note((affines.empty() ? "set_transforms" : "set_affines") + names);
    ok(affines.empty() ? scene.set_transforms(ids, transforms) : scene.set_affines(ids, affines));
}

void Editor::move_one() {
    ListedObject* object =
        dice_.one_in(6) ? any([](auto& one) { return one.light.has_value(); }) : any_thing();
    if (object != nullptr) {
        move({&object, 1}, std::array{GivenPlacement{random_transform(object->parent)}});
    }
}

void Editor::move_many() {
    // Moving only roots, or no still object, lets a library keep what it knows of the rest.
    const bool only_roots = dice_.one_in(2);
    const bool also_still = dice_.one_in(4);
    const bool far = dice_.one_in(3);
    std::vector<ListedObject*> objects;
    std::vector<GivenPlacement> placements;
    for (const auto& object : list) {
        if (!object->camera && !(only_roots && object->parent != nullptr) &&
            (also_still || object->mobility == Mobility::Moving) && !dice_.one_in(3)) {
            objects.push_back(object.get());
            Transform next = nudged(dice_, object->placement.transform);
            next.position = far ? random_transform(object->parent).position : next.position;
            next.scale *= far && object->parent == nullptr ? dice_.between(0.6F, 1.6F) : 1.0F;
            placements.push_back({next});
        }
    }
    if (dice_.one_in(3)) {
        std::ranges::reverse(objects);
        std::ranges::reverse(placements);
    }
    move(objects, placements);
}

void Editor::move_by_matrices() {
    std::vector<ListedObject*> objects;
    std::vector<GivenPlacement> placements;
    for (std::uint32_t left = 1 + dice_.below(12); left > 0; --left) {
        ListedObject* object = any_thing();
        if (object == nullptr || std::ranges::count(objects, object) > 0) {
            continue;
        }
        GivenPlacement next = object->placement;
        if (next.affine && dice_.one_in(2)) {
            next.transform.position = next.affine->position += dice_.within(5);
        } else {
            next = {.transform = random_transform(object->parent), .sheared = dice_.one_in(3)};
            next.affine =
                Affine(next.transform) * (next.sheared ? Affine(dice_.transform(0)) : Affine{});
        }
        objects.push_back(object);
        placements.push_back(next);
    }
    move(objects, placements);
}

void Editor::teleport_one() {
    if (ListedObject* object = any_thing()) {
        // After a short jump it is still in sight, where a stale occlusion result would show.
        teleport(*object, dice_.one_in(2) ? nudged(dice_, object->placement.transform)
                                          : random_transform(object->parent));
    }
}

void Editor::aim_camera() {
    ListedObject* camera = any([](auto& one) { return one.camera && one.parent == nullptr; });
    const ListedObject* subject = any_thing();
    if (camera == nullptr || subject == nullptr) {
        return;
    }
    const glm::dvec3 target = world_placement(*subject, 1).matrix.position();
    const Transform transform =
        look_at(target + glm::dvec3(dice_.within(dice_.one_in(5) ? 300.0F : 40.0F)),
                target + glm::dvec3(dice_.within(10)));
    if (dice_.one_in(2)) {
        teleport(*camera, transform);
    } else {
        move({&camera, 1}, std::array{GivenPlacement{transform}});
    }
}

void Editor::nudge_cameras() {
    for (const auto& object : list) {
        if (object->camera) {
            move(std::array{object.get()},
                 std::array{GivenPlacement{nudged(dice_, object->placement.transform)}});
        }
    }
}

void Editor::reparent() {
    ListedObject* object =
        dice_.one_in(5) ? any([](auto& one) { return one.camera || one.light; }) : any_thing();
    ListedObject* parent = dice_.one_in(4) ? nullptr : any_thing();
    if (object == nullptr || parent == object->parent) {
        return;
    }
    note(fmt::format("set_parent {} to {}", object->name, parent ? parent->name : "none"));
    const Result<> result = scene.set_parent(object->id, parent ? parent->id : ObjectId{});
    if (parent != nullptr && parent->is_within(*object)) {
        if (!fails(result, ErrorCode::ParentCycle)) {
            throw std::runtime_error("a cycle was not refused");
        }
        return;
    }
    ok(result);
    const bool keeps_its_transform =
        home_.x == 0.0 || (parent != nullptr && object->parent != nullptr);
    const bool pose_was_cut = object->pose.cut;
    object->parent = parent;
    cut(*object);
    object->pose.cut = pose_was_cut;
    object->pose.changed |= object->pose.before.has_value();
    if (!keeps_its_transform || dice_.one_in(2)) {
        move({&object, 1}, std::array{GivenPlacement{random_transform(parent)}});
    }
}

void Editor::change_mobility() {
    for (std::uint32_t left = 1 + dice_.below(6); left > 0; --left) {
        ListedObject* object = any_thing();
        if (object == nullptr) {
            return;
        }
        const bool was_still = object->mobility == Mobility::Still;
        object->mobility = was_still ? Mobility::Moving : Mobility::Still;
        note(fmt::format("set_mobility {} to {}", object->name, was_still ? "Moving" : "Still"));
        ok(scene.set_mobility(object->id, object->mobility));
        // Nothing says whether an object that stops in the middle of a step is still blended.
        if (object->before) {
            teleport(*object, object->placement.transform);
        }
    }
}

void Editor::begin_step() {
    note("begin_step");
    ok(scene.begin_step());
    stepping_ = true;
    for (const auto& object : list) {
        object->before.reset();
        object->pose.before.reset();
        object->cut = object->pose.cut = object->pose.changed = false;
    }
    // Most steps move things and advance their clips, as a game's would.
    if (!dice_.one_in(4)) {
        move_many();
        play_on();
    }
}

} // namespace stillframe::test
