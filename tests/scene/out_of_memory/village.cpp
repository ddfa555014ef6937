#include "scene/out_of_memory/village.hpp"

#include <cmath>

namespace stillframe::test {
namespace {

class Hash {
public:
    std::uint64_t value = 1;

    template <class... Numbers>
    Hash& add(Numbers... numbers) {
        ((value = (value ^ value >> 29 ^ std::uint64_t(numbers)) * 0x9e3779b97f4a7c15), ...);
        return *this;
    }
    /// Rounded, since the last bits may depend on how a scene has divided itself up.
    Hash& add_real(double number) { return add(std::llround(number * 64 + 0.123)); }
    Hash& add_matrix(const Matrix3x4& matrix) {
        for (const glm::vec4& row : matrix.rows) {
            add_real(row.x).add_real(row.y).add_real(row.z).add_real(row.w);
        }
        return *this;
    }
    Hash& add_bytes(std::span<const std::byte> bytes) {
        return add(std::hash<std::string_view>{}(
            {reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    }
};

std::uint64_t hash_of(const Result<Material>& material) {
    if (!material) {
        return 0;
    }
    Hash hash;
    for (const TextureBinding& binding : material->textures()) {
        hash.add(binding.texture->desc().rgba[0]);
    }
    return hash.add_bytes(material->bytes()).add(material->surface().alpha).value;
}

std::uint64_t hash_of(const Snapshot& frame, const FrameMaterial& material) {
    Hash hash;
    for (const FrameTexture& binding : frame[material.textures]) {
        hash.add(frame.textures()[binding.texture]->desc().rgba[0]);
    }
    return hash.add_bytes(frame.bytes_of(material)).add(material.surface.alpha).value;
}

std::uint64_t hash_of(const Scene& scene, ObjectId id) {
    if (!scene.contains(id)) {
        return 0;
    }
    const ObjectSettings settings = ok(scene.settings(id));
    const ObjectId parent = ok(scene.parent(id));
    Hash hash;
    hash.add(settings.layers, settings.visible, settings.casts_shadows, settings.user_data,
             parent ? ok(scene.settings(parent)).user_data : 0)
        .add_real(settings.detail_bias)
        .add_matrix(Matrix3x4::from(ok(scene.world_transform(id))));
    if (const Result<Transform> transform = scene.transform(id)) {
        hash.add_matrix(Matrix3x4::from(Affine(*transform)));
    }
    for (std::uint32_t part = 0; const Result<MaterialId> material = scene.material_of(id, part);
         ++part) {
        hash.add(hash_of(scene.material(*material)));
    }
    return hash.value;
}

std::uint64_t hash_of(const Snapshot& frame, const View& view, std::uint32_t index,
                      const Mesh& mesh) {
    const Instance& instance = frame.instances()[index];
    Matrix3x4 matrix = frame.transforms()[index];
    for (glm::length_t row = 0; row < 3; ++row) {
        matrix.rows[row].w += float(view.origin[row]);
    }
    Hash hash;
    hash.add(instance.part, instance.layers, mesh.triangle_count()).add_matrix(matrix);
    for (std::size_t i = 0; instance.palette != no_index && i < mesh.joint_bounds().size(); ++i) {
        hash.add_matrix(frame.palettes()[instance.palette + i]);
    }
    for (std::size_t i = 0; instance.morph_weights != no_index && i < mesh.morph_bounds().size();
         ++i) {
        hash.add_real(frame.morph_weights()[instance.morph_weights + i]);
    }
    return hash.value;
}

} // namespace

Village::Village(bool shown) {
    ok(scene.set_camera(camera, {.cascades = {.count = 1}}));
    MeshDesc heavy = cube_desc(12);
    heavy.coarser = {{cube_mesh(), 30}};
    ok(scene.replace_mesh(cube, ok(Mesh::create(heavy))));
    MeshDesc deformable = figure_desc().parts[0].mesh->desc();
    deformable.morph_targets = {{.positions = deformable.positions}};
    skinned_mesh = ok(scene.add_mesh(ok(Mesh::create(deformable))));
    spare_mesh = ok(scene.add_mesh(cube_mesh(2)));
    glass = ok(scene.add_material(
        ok(make_material({.surface = {AlphaMode::Blend}, .base_color_texture = {texture}}))));
    textured = ok(scene.add_material(ok(make_material({.base_color_texture = {texture}}))));
    spare_material = ok(scene.add_material(ok(make_material({.metallic = 1}))));
    meshes = {cube, skinned_mesh, spare_mesh};
    materials = {white, glass, textured, spare_material};
    house_model = ok(Model::create(
        {.parts = {{.mesh = cube_mesh(3)},
                   {.mesh = cube_mesh(4), .mount = {.offset = Affine(Transform{{0, 1, 0}})}}}}));
    walker_model = figure_model(2, 2);

    const auto add = [&](const Appearance& look, const glm::dvec3& position,
                         Mobility mobility = Mobility::Moving, ObjectId parent = {}) {
        return objects.emplace_back(ok(
            scene.create({look, {position}, parent, mobility, {.user_data = objects.size() + 1}})));
    };
    const Appearance plain{.mesh = cube, .material = white};
    still = add({.mesh = cube, .material = textured}, {-2, 0, -20}, Mobility::Still);
    moving = add({.mesh = cube, .material = glass}, {2, 0, -20});
    house = add({house_model}, {0, 4, -20}, Mobility::Still);
    walker = add({walker_model}, {4, 0, -20});
    idler = add({walker_model}, {6, 0, -20}, Mobility::Still);
    cloth = add({.mesh = skinned_mesh, .material = white}, {-4, 0, -20});
    cart = add(plain, {0, -4, -20});
    passenger = add(plain, {1, 0, 0}, Mobility::Moving, cart);
    add(plain, {0, 1, 0}, Mobility::Still, passenger);
    for (int i = 0; i < 24; ++i) {
        crowd.push_back(add(plain, {i % 6 - 3, i / 6, -50}, Mobility(i % 2)));
    }
    sun = add_sun({1, -2, 0});
    decal = ok(scene.add_decal({textured}, {{0, 0, -20}}));
    objects.insert(objects.end(), {camera, sun, decal});

    ok(scene.set_animation(walker, {{0, 0.25}}));
    ok(scene.begin_step());
    ok(scene.set_animation(walker, {{0, 0.3125}}));
    ok(scene.set_transform(cart, {{2, -4, -20}}));
    if (shown) {
        held = seal({.blend = 0.5F});
    }
    // So that a call can list what it made while allocations are failing.
    objects.reserve(500);
    meshes.reserve(100);
    materials.reserve(100);
}

ModelRef Village::new_model() const {
    ModelDesc desc = house_model->desc();
    desc.parts.resize(20, {.mesh = cube_mesh(5), .material = ok(make_material({.roughness = 0}))});
    desc.lights = {{.light = {.kind = LightKind::Point, .casts_shadows = false}}};
    return ok(Model::create(desc));
}

std::vector<ObjectDesc> Village::newcomers(std::size_t count) const {
    const std::array<Appearance, 5> looks{{{.mesh = spare_mesh, .material = spare_material},
                                           {.mesh = cube, .material = white},
                                           {.mesh = spare_mesh, .material = glass},
                                           {},
                                           {figure_model(3)}}};
    std::vector<ObjectDesc> descs(count);
    for (std::size_t i = 0; i < count; ++i) {
        descs[i] = {i == 7 ? Appearance{new_model()} : looks[i % looks.size()],
                    {{double(i % 12) - 6, i / 12, -50}},
                    i % 16 == 9 ? (i < 16 ? still : cart) : ObjectId{},
                    Mobility(i % 4 != 0),
                    {.user_data = 1000 + i}};
    }
    return descs;
}

Observations Village::observe(const Snapshot& frame) {
    Observations seen;
    std::map<std::uint64_t, std::uint64_t> by_object;
    for (std::size_t number = 0; number < frame.views().size(); ++number) {
        const View& view = frame.views()[number];
        Hash whole;
        whole.add(view.kind, view.size.width, view.lights.count);
        for (const FrameDecal& painted : frame[view.decals]) {
            whole.add_matrix(Matrix3x4::from(painted.box))
                .add(hash_of(frame, frame.materials()[painted.material]));
        }
        seen["view " + std::to_string(number)] = whole.value;
        for (const Slice<Draw> list : {view.opaque, view.deferred, view.blended}) {
            for (const Draw& draw : frame[list]) {
                const std::uint64_t material = hash_of(frame, frame.materials()[draw.material]);
                for (const std::uint32_t index : frame.instances_of(draw)) {
                    by_object[frame.instances()[index].user_data] +=
                        Hash{}
                            .add(number, material, draw.mirrored,
                                 hash_of(frame, view, index, *frame.meshes()[draw.mesh]))
                            .value;
                }
            }
        }
    }
    for (const auto& [user_data, hash] : by_object) {
        seen["draws of user data " + std::to_string(user_data)] = hash;
    }
    for (const FrameLight& light : frame.lights()) {
        seen["lights"] += Hash{}.add_real(light.light.intensity).add_real(light.position.z).value;
    }
    seen["source_objects"] = frame.figures().source_objects;
    return seen;
}

Observations Village::observe() {
    Observations seen{
        {"object_count", scene.object_count()},
        {"sky", Hash{}.add_real(scene.sky().haze).value},
        {"camera", scene.camera(camera).value_or(Camera{}).size.width},
        {"light", scene.light(sun).value_or(Light{}).shadow_resolution},
        {"decal", hash_of(scene.material(scene.decal(decal).value_or(Decal{}).material))}};
    for (std::size_t i = 0; i < objects.size(); ++i) {
        seen["getters of object " + std::to_string(i + 1)] = hash_of(scene, objects[i]);
    }
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        const Result<MeshRef> mesh = scene.mesh(meshes[i]);
        seen["mesh " + std::to_string(i)] = mesh ? (*mesh)->triangle_count() : 0;
    }
    for (std::size_t i = 0; i < materials.size(); ++i) {
        seen["material " + std::to_string(i)] = hash_of(scene.material(materials[i]));
    }
    seen.merge(observe(seal({.blend = 0.5F})));
    return seen;
}

} // namespace stillframe::test
