#include "extract/model/editor.hpp"

#include "support/results.hpp"

#include <cstdlib>
#include <map>

namespace stillframe::test {
namespace {

/// Parts with one version of a material share its slot, as they share its handle in a scene.
std::shared_ptr<ModelSlot> slot_for(const ModelRef& model) {
    auto slot = std::make_shared<ModelSlot>(ModelSlot{model});
    std::map<Version, std::shared_ptr<MaterialSlot>> by_version;
    for (const Part& part : model->desc().parts) {
        auto& material = by_version[part.material.version()];
        if (!material) {
            material = std::make_shared<MaterialSlot>(MaterialSlot{.material = part.material});
        }
        slot->materials.push_back(material);
    }
    return slot;
}

} // namespace

Editor::Editor(const Features& features, std::uint32_t seed)
    : features_(features), dice_(seed), home_(dice_.one_in(3) ? 1e7 : 0.0),
      bin_(dice_, features.detail) {
    std::vector meshes = bin_.rigid_meshes;
    if (features.poses) {
        meshes.push_back(bin_.deformable_meshes[0]);
    }
    for (const MeshRef& mesh : meshes) {
        meshes_.push_back(std::make_shared<MeshSlot>(MeshSlot{ok(scene.add_mesh(mesh)), mesh}));
    }
    for (const Material& material : bin_.materials) {
        materials_.push_back(std::make_shared<MaterialSlot>(
            MaterialSlot{ok(scene.add_material(material)), material}));
    }
    if (features.models) {
        for (const std::uint32_t parts : {1U, 2U, 5U}) {
            models_.push_back(slot_for(bin_.rigid_model(dice_, parts, 4)));
        }
        level_ = slot_for(bin_.rigid_model(dice_, 100 + dice_.below(200), 70));
    }
    if (features.poses) {
        models_.push_back(slot_for(bin_.jointed_model(dice_, 3, 0)));
        models_.push_back(slot_for(bin_.jointed_model(dice_, 1, 2)));
        models_.push_back(slot_for(bin_.jointed_model(dice_, 0, dice_.one_in(4) ? 20 : 2)));
    }
    note("the scene stands around " + text_of(home_));
    for (std::uint32_t left = 1 + dice_.below(3); left > 0; --left) {
        add_camera();
    }
    for (int i = 0; features.parents && i < 3; ++i) {
        create_vehicle();
    }
    if (features.shadows) {
        add_light();
    }
}

std::vector<Editor::Edit> Editor::edits_for(const Features& features) {
    std::vector<Edit> edits;
    const auto add = [&](bool wanted, std::size_t times, std::initializer_list<Edit> kinds) {
        for (const Edit kind : kinds) {
            edits.insert(edits.end(), wanted ? times : 0, kind);
        }
    };
    add(true, 3, {&Editor::move_many, &Editor::aim_camera, &Editor::nudge_cameras});
    add(true, 2,
        {&Editor::create_some, &Editor::destroy_some, &Editor::move_one, &Editor::change_settings,
         &Editor::move_by_matrices, &Editor::teleport_one, &Editor::change_mobility});
    add(true, 1,
        {&Editor::change_appearance, &Editor::give_material, &Editor::edit_material,
         &Editor::replace_mesh, &Editor::remove_resources, &Editor::add_camera,
         &Editor::change_camera});
    add(features.models, 2, {&Editor::give_material, &Editor::edit_material});
    add(features.parents, 1,
        {&Editor::create_chain, &Editor::create_siblings, &Editor::create_vehicle});
    add(features.parents, 4, {&Editor::reparent});
    add(features.poses, 3, {&Editor::start_clips, &Editor::play_on});
    add(features.poses, 2, {&Editor::give_joints, &Editor::give_palette, &Editor::give_weights});
    add(features.steps, 7, {&Editor::begin_step});
    add(features.shadows, 1, {&Editor::add_light});
    return edits;
}

void Editor::make(Edit edit, std::uint32_t seed) {
    dice_ = Dice(seed);
    (this->*edit)();
}

void Editor::note(const std::string& line) {
    log += "  " + line + "\n";
    if (std::getenv("STILLFRAME_PRINT_EDITS") != nullptr) {
        fmt::print(stderr, "{}\n", line);
    }
}

void Editor::start_frame() {
    if (std::ranges::none_of(list, [](auto& one) { return one->camera && one->camera->enabled; })) {
        add_camera();
    }
    ++frames;
}

glm::dvec3 Editor::somewhere(Dice& dice, float reach) const {
    const glm::dvec3 site = dice.one_in(5) ? glm::dvec3{3000, 0, -500} : glm::dvec3{0.0};
    return home_ + site + glm::dvec3(dice.within(reach));
}

ListedObject* Editor::any_thing() {
    // Parents are few, and most of what can go wrong in a hierarchy starts with one.
    if (features_.parents && dice_.one_in(3)) {
        if (const ListedObject* child = any([](auto& one) { return one.parent != nullptr; })) {
            return child->parent;
        }
    }
    return any([](auto& one) { return !one.camera && !one.light; });
}

ObjectSettings Editor::random_settings() {
    return {.layers = dice_.one_in(6) ? dice_.below(8) : 1,
            .visible = !dice_.one_in(10),
            .casts_shadows = !dice_.one_in(6),
            .detail_bias =
                dice_.one_in(5) ? one_of(dice_, std::array{0.0F, 0.2F, 5.0F, INFINITY}) : 1.0F,
            .user_data = std::uint64_t{dice_.below(1000)} << 32 | dice_.below(1000)};
}

Appearance Editor::dress(ListedObject& object) {
    object.mesh = nullptr;
    object.model = nullptr;
    object.materials.clear();
    object.pose = {.cut = true};
    if (dice_.one_in(12)) {
        return {};
    }
    if (!models_.empty() && dice_.one_in(3)) {
        object.model =
            level_ && level_.use_count() < 3 && dice_.one_in(12) ? level_ : one_of(dice_, models_);
        object.materials = object.model->materials;
        return {.model = object.model->model};
    }
    object.mesh = one_of(dice_, meshes_);
    object.materials = {one_of(dice_, materials_)};
    return {.mesh = object.mesh->id, .material = object.materials[0]->id};
}

ListedObject Editor::draft(ListedObject* parent) {
    return {.parent = parent,
            .mobility = Mobility(dice_.below(2)),
            .settings = random_settings(),
            .placement = {random_transform(parent)}};
}

ListedObject& Editor::enlist(ListedObject object, ObjectId id) {
    object.id = id;
    object.name = fmt::format("#{}", objects_made_++);
    cut(object);
    return *list.emplace_back(std::make_unique<ListedObject>(std::move(object)));
}

void Editor::create(std::vector<ListedObject> drafts) {
    std::vector<ObjectDesc> descs;
    descs.reserve(drafts.size());
    for (ListedObject& object : drafts) {
        descs.push_back({dress(object), object.placement.transform,
                         object.parent != nullptr ? object.parent->id : ObjectId{}, object.mobility,
                         object.settings});
    }
    std::vector<ObjectId> ids(descs.size());
    ok(scene.create(descs, ids));
    for (std::size_t i = 0; i < ids.size(); ++i) {
        enlist(std::move(drafts[i]), ids[i]);
    }
}

void Editor::create_some() {
    // A huddle of still objects fills cells of the index, and makes them split.
    const bool huddled = dice_.one_in(4);
    const glm::dvec3 center = somewhere(dice_, 30);
    std::vector<ListedObject> drafts(1 + dice_.below(huddled ? 90 : 25));
    for (ListedObject& object : drafts) {
        object = draft(features_.parents && !huddled && dice_.one_in(4) ? any_thing() : nullptr);
        if (huddled) {
            object.mobility = Mobility::Still;
            object.placement.transform.position = center + glm::dvec3(dice_.within(8));
        }
    }
    note(fmt::format("create {} from #{} on", drafts.size(), objects_made_));
    create(std::move(drafts));
}

void Editor::create_chain() {
    ListedObject* parent = any_thing();
    const std::uint32_t length = 3 + dice_.below(40);
    note(fmt::format("create a chain of {} from #{} on", length, objects_made_));
    for (std::uint32_t i = 0; i < length; ++i) {
        ListedObject link = draft(parent);
        link.placement.transform.scale = glm::sign(link.placement.transform.scale);
        create({link});
        parent = list.back().get();
    }
}

void Editor::create_siblings() {
    ListedObject* parent = any_thing();
    std::vector<ListedObject> drafts(10 + dice_.below(70));
    for (ListedObject& object : drafts) {
        object = draft(parent);
        object.placement.transform.position *= parent != nullptr ? 5.0 : 1.0;
    }
    note(fmt::format("create {} siblings from #{} on", drafts.size(), objects_made_));
    create(std::move(drafts));
}

/// A wide tree with nothing still in it, which a library may cull whole while only its root moves.
void Editor::create_vehicle() {
    const std::size_t root = list.size();
    const std::uint32_t size = 3 + dice_.below(8);
    note(fmt::format("create a moving tree of {} from #{} on", size, objects_made_));
    for (std::uint32_t i = 0; i < size; ++i) {
        ListedObject member = draft(i == 0 ? nullptr : list[root + dice_.below(i)].get());
        member.mobility = Mobility::Moving;
        member.placement.transform.position *= i == 0 ? 1.0 : 8.0;
        create({member});
    }
}

void Editor::destroy_some() {
    std::vector<const ListedObject*> doomed;
    std::vector<ObjectId> ids;
    std::string names;
    for (std::uint32_t left = dice_.one_in(3) ? 25 : 1; left > 0; --left) {
        const ListedObject* object =
            dice_.one_in(30) ? any([](auto&) { return true; }) : any_thing();
        if (object != nullptr && std::ranges::count(doomed, object) == 0) {
            doomed.push_back(object);
            ids.push_back(object->id);
            names += " " + object->name;
        }
    }
    note("destroy" + names);
    ok(scene.destroy(ids));
    ObjectList kept;
    for (auto& object : list) {
        if (std::ranges::none_of(doomed, [&](auto* top) { return object->is_within(*top); })) {
            kept.push_back(std::move(object));
        }
    }
    list = std::move(kept);
}

void Editor::change_settings() {
    // One field at a time, so that no change is noticed only because of another.
    const std::uint32_t field = dice_.below(5);
    for (int i = 0; i < 4; ++i) {
        if (ListedObject* object = any_thing()) {
            ObjectSettings& settings = object->settings;
            const ObjectSettings other = random_settings();
            settings.layers = field == 0 ? dice_.below(8) : settings.layers;
            settings.visible ^= field == 1;
            settings.casts_shadows ^= field == 2;
            settings.detail_bias = field == 3 ? (dice_.one_in(2) ? 0 : 50) : settings.detail_bias;
            settings.user_data = field == 4 ? other.user_data : settings.user_data;
            note(fmt::format("set_settings {}, field {}", object->name, field));
            ok(scene.set_settings(object->id, settings));
        }
    }
}

void Editor::change_appearance() {
    if (ListedObject* object = any_thing()) {
        const Appearance appearance = dress(*object);
        object->rebuilt_in = frames + 1;
        note("set_appearance " + description_of(*object));
        ok(scene.set_appearance(object->id, appearance));
    }
}

void Editor::give_material() {
    const bool of_model = features_.models && dice_.one_in(2);
    ListedObject* object = any([&](auto& one) { return of_model ? !!one.model : !!one.mesh; });
    for (std::uint32_t left = 1 + dice_.below(3); object != nullptr && left > 0; --left) {
        const std::uint32_t part = dice_.below(object->materials.size());
        object->materials[part] = one_of(dice_, materials_);
        note(fmt::format("set_material {}, part {}", object->name, part));
        ok(scene.set_material(object->id, part, object->materials[part]->id));
    }
}

void Editor::edit_material() {
    const ListedObject* object = any([](auto& one) { return !one.materials.empty(); });
    if (object == nullptr) {
        return;
    }
    const std::uint32_t part = dice_.below(object->materials.size());
    MaterialSlot& slot = *object->materials[part];
    if (slot.removed) {
        return;
    }
    const MaterialId id = ok(scene.material_of(object->id, part));
    if (dice_.one_in(2)) {
        note(fmt::format("replace_material of {}, part {}", object->name, part));
        slot.material = dice_.one_in(3) ? one_of(dice_, bin_.materials) : random_material(dice_);
        ok(scene.replace_material(id, slot.material));
    } else {
        note(fmt::format("set_parameter of {}, part {}", object->name, part));
        ok(scene.set_parameter(id, "metallic", dice_.between(0, 1)));
        slot.material = ok(scene.material(id));
    }
}

void Editor::replace_mesh() {
    const std::shared_ptr slot = one_of(dice_, meshes_);
    slot->mesh = slot->mesh->desc().influences > 0 ? random_deformable_mesh(dice_, features_.detail)
                                                   : random_rigid_mesh(dice_, features_.detail);
    note(fmt::format("replace_mesh {}", slot->id.index));
    ok(scene.replace_mesh(slot->id, slot->mesh));
    for (const auto& object : list) {
        object->rebuilt_in = object->mesh == slot ? frames + 1 : object->rebuilt_in;
    }
}

void Editor::remove_resources() {
    note("remove a mesh and a material, and add them again");
    auto& mesh = meshes_[dice_.below(meshes_.size())];
    ok(scene.remove_mesh(mesh->id));
    mesh = std::make_shared<MeshSlot>(MeshSlot{ok(scene.add_mesh(mesh->mesh)), mesh->mesh});

    auto& material = materials_[dice_.below(materials_.size())];
    ok(scene.remove_material(material->id));
    material->removed = true;
    const Material next = random_material(dice_);
    material = std::make_shared<MaterialSlot>(MaterialSlot{ok(scene.add_material(next)), next});
}

Camera Editor::random_camera() {
    const float far_plane = dice_.one_in(3) ? INFINITY : 90.0F;
    return {.projection = dice_.one_in(4)
                              ? Projection{Orthographic{dice_.between(20, 80), -10, 80}}
                              : Projection{Perspective{dice_.between(0.3F, 1.8F), 0.1F, far_plane}},
            .size = {640, 360},
            .layers = dice_.one_in(4) ? 1 + dice_.below(7) : all_layers,
            .cascades = {1 + dice_.below(3), dice_.between(30, 120)}};
}

void Editor::add_camera() {
    if (std::ranges::count_if(list, [](auto& one) { return one->camera && one->camera->enabled; }) <
        3) {
        const Transform transform = look_at(somewhere(dice_, 60), somewhere(dice_, 20));
        const Camera camera = random_camera();
        note("add " + description_of(enlist({.placement = {transform}, .camera = camera},
                                            ok(scene.add_camera(camera, transform)))));
    }
}

void Editor::change_camera() {
    if (ListedObject* object = any([](auto& one) { return one.camera.has_value(); })) {
        object->camera = random_camera();
        object->camera->enabled = !dice_.one_in(6);
        object->rebuilt_in = frames + 1;
        note("set_camera " + object->name);
        ok(scene.set_camera({object->id}, *object->camera));
    }
}

void Editor::add_light() {
    const auto lights = std::ranges::count_if(list, [](auto& one) { return !!one->light; });
    if (lights >= 3) {
        return;
    }
    const Light light{.kind = lights == 0 ? LightKind::Directional : LightKind(1 + dice_.below(2)),
                      .range = dice_.between(10, 50),
                      .outer_cone = dice_.between(0.3F, 1.4F),
                      .casts_shadows = !dice_.one_in(8),
                      .shadow_layers = dice_.one_in(3) ? 1 + dice_.below(7) : all_layers};
    const Transform transform{somewhere(dice_, 30), dice_.rotation()};
    note("add " + description_of(enlist({.placement = {transform}, .light = light},
                                        ok(scene.add_light(light, transform)))));
}

} // namespace stillframe::test
