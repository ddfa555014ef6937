#include "scene/out_of_memory/calls.hpp"

namespace stillframe::test {
namespace {

/// Runs its tasks on the calling thread, where allocations are failing.
class InlineWorkers final : public Executor {
public:
    [[nodiscard]] std::size_t concurrency() const override { return 3; }
    void run(std::size_t count, Task task) override { SerialExecutor{}.run(count, task); }
};

InlineWorkers inline_workers;

/// Puts what a call made on a list that has room for it. An error is moved, and never copied.
template <class Id, class Listed>
Result<> enlist(Result<Id> made, std::vector<Listed>& list) {
    if (!made) {
        return tl::unexpected(std::move(made.error()));
    }
    list.push_back(*made);
    return {};
}

/// For a call whose arguments take no memory to make.
template <class Make>
Call plain_call(std::string name, Make make) {
    return {std::move(name),
            [make](Village& v) -> Attempt { return [&v, make] { return make(v); }; }};
}

/// For a call with one argument that must be made first.
template <class MakeArgument, class Make>
Call call_with(std::string name, MakeArgument make_argument, Make make) {
    return {std::move(name), [=](Village& v) -> Attempt {
                return [&v, make, argument = make_argument(v)] { return make(v, argument); };
            }};
}

const Transform far_corner{{300, 200, -900}};

std::vector<Call> resource_calls() {
    const auto new_mesh = [](Village&) { return cube_mesh(7); };
    const auto new_material = [](Village&) {
        return ok(make_material({.metallic = 0.5F, .surface = {AlphaMode::Mask}}));
    };
    return {
        plain_call("cast_ray",
                   [](Village& v) {
                       return v.scene.cast_ray({{0, 0, 0}, {0.1, 0, -1}}).map([](const auto&) {});
                   }),
        plain_call("overlapping",
                   [](Village& v) {
                       return v.scene.overlapping(Sphere{.radius = 99}).map([](const auto&) {});
                   }),
        plain_call("clear", [](Village& v) { return v.scene.clear(); }),
        call_with("add_mesh", new_mesh,
                  [](Village& v, auto& mesh) { return enlist(v.scene.add_mesh(mesh), v.meshes); }),
        call_with(
            "add_material", new_material,
            [](Village& v, auto& made) { return enlist(v.scene.add_material(made), v.materials); }),
        call_with("replace_mesh", new_mesh,
                  [](Village& v, auto& mesh) { return v.scene.replace_mesh(v.cube, mesh); }),
        call_with("replace_material", new_material,
                  [](Village& v, auto& made) { return v.scene.replace_material(v.white, made); }),
        call_with(
            "replace_texture",
            [](Village&) { return ok(Texture::create({.size = {1, 1}, .rgba = {9, 9, 9, 9}})); },
            [](Village& v, auto& texture) { return v.scene.replace_texture(v.texture, texture); }),
        plain_call("set_parameter",
                   [](Village& v) { return v.scene.set_parameter(v.white, "metallic", 0.5F); }),
        call_with(
            "set_parameters", [](Village&) { return ok(pbr_layout()->parameter("metallic")); },
            [](Village& v, ParameterId metallic) {
                return v.scene.set_parameters(std::array{v.white, v.glass, v.textured}, metallic,
                                              std::array<ParameterValue, 3>{0.1F, 0.2F, 0.3F});
            }),
        plain_call("remove_mesh", [](Village& v) { return v.scene.remove_mesh(v.cube); }),
        plain_call("remove_unused_mesh",
                   [](Village& v) { return v.scene.remove_mesh(v.spare_mesh); }),
        plain_call("remove_material", [](Village& v) { return v.scene.remove_material(v.glass); })};
}

std::vector<Call> attachment_calls() {
    return {
        plain_call(
            "add_camera",
            [](Village& v) { return enlist(v.scene.add_camera({.cascades = {0}}), v.objects); }),
        plain_call("add_light",
                   [](Village& v) {
                       return enlist(v.scene.add_light({.casts_shadows = false}), v.objects);
                   }),
        plain_call("add_decal",
                   [](Village& v) {
                       return enlist(v.scene.add_decal({v.glass}, {{0, 0, -9}}), v.objects);
                   }),
        plain_call("set_camera",
                   [](Village& v) { return v.scene.set_camera(v.camera, {.size = {64, 64}}); }),
        plain_call("set_light",
                   [](Village& v) { return v.scene.set_light(v.sun, {.shadow_resolution = 64}); }),
        plain_call("set_decal",
                   [](Village& v) { return v.scene.set_decal(v.decal, {v.spare_material}); }),
        plain_call("set_sky", [](Village& v) { return v.scene.set_sky({.haze = 0.5F}); }),
        plain_call("destroy_attachments", [](Village& v) {
            return v.scene.destroy(std::array<ObjectId, 2>{v.sun, v.decal});
        })};
}

std::vector<Call> batch_calls() {
    const auto scattered = [](Village& v) {
        std::vector<Transform> places(v.objects.size());
        for (std::size_t i = 0; i < places.size(); ++i) {
            places[i] = {v.objects[i] == v.camera ? glm::dvec3{0.0}
                                                  : glm::dvec3{0, i, -40.0 * double(i)}};
        }
        return places;
    };
    return {call_with(
                "create_many", [](Village& v) { return v.newcomers(130); },
                [](Village& v, auto& descs) {
                    std::array<ObjectId, 130> ids;
                    Result<> created = v.scene.create(descs, ids);
                    v.objects.insert(v.objects.end(), ids.begin(),
                                     created ? ids.end() : ids.begin());
                    return created;
                }),
            call_with(
                "create_one", [](Village& v) { return v.newcomers(10).back(); },
                [](Village& v, auto& desc) { return enlist(v.scene.create(desc), v.objects); }),
            call_with(
                "spawn", [](Village& v) { return v.new_model(); },
                [](Village& v, auto& model) {
                    return enlist(v.scene.spawn(model, far_corner), v.objects);
                }),
            plain_call("destroy_many",
                       [](Village& v) { return v.scene.destroy(std::span(v.objects).first(30)); }),
            call_with("set_transforms", scattered,
                      [](Village& v, auto& places) {
                          return v.scene.set_transforms(v.objects, places, &inline_workers);
                      }),
            call_with(
                "set_affines",
                [=](Village& v) {
                    const std::vector places = scattered(v);
                    return std::vector<Affine>(places.begin(), places.end());
                },
                [](Village& v, auto& places) { return v.scene.set_affines(v.objects, places); }),
            plain_call("begin_step", [](Village& v) { return v.scene.begin_step(); })};
}

void add_calls_on(std::vector<Call>& calls, const std::string& kind, ObjectId Village::* object) {
    const auto add = [&](const std::string& name, auto make) {
        calls.push_back(
            plain_call(name + "_of_" + kind, [=](Village& v) { return make(v, v.*object); }));
    };
    add("destroy", [](Village& v, ObjectId id) { return v.scene.destroy(id); });
    add("set_material",
        [](Village& v, ObjectId id) { return v.scene.set_material(id, 0, v.spare_material); });
    add("set_settings", [](Village& v, ObjectId id) {
        return v.scene.set_settings(id, {.layers = 6, .casts_shadows = false, .user_data = 999});
    });
    add("set_mobility", [](Village& v, ObjectId id) {
        return v.scene.set_mobility(id, Mobility(id != v.still && id != v.house));
    });
    add("set_transform",
        [](Village& v, ObjectId id) { return v.scene.set_transform(id, far_corner); });
    add("set_affine",
        [](Village& v, ObjectId id) { return v.scene.set_affine(id, Affine(far_corner)); });
    add("teleport", [](Village& v, ObjectId id) { return v.scene.teleport(id, far_corner); });
    add("set_parent", [](Village& v, ObjectId id) { return v.scene.set_parent(id, v.crowd[0]); });
    calls.push_back(call_with(
        "set_appearance_of_" + kind, [](Village& v) { return Appearance{v.new_model()}; },
        [=](Village& v, auto& look) { return v.scene.set_appearance(v.*object, look); }));
}

std::vector<Call> pose_calls() {
    static const std::vector joints(2, Matrix3x4::from(Affine(Transform{{0, 3, 0}})));
    static const Box bounds{{-1, 2, -1}, {1, 4, 1}};
    return {
        plain_call("set_animation",
                   [](Village& v) { return v.scene.set_animation(v.idler, {{0, 0.5}}); }),
        plain_call("set_animations",
                   [](Village& v) {
                       const Animation fading{{0, 0.5}, {1, 0.5}, 0.5F};
                       return v.scene.set_animations(std::array{v.walker, v.idler},
                                                     std::array{fading, Animation{{1, 1.0}}});
                   }),
        call_with(
            "set_layered_animations",
            [](Village&) {
                const Animation layered{.layers = {{{0, 0.1}}, {{1, 0.5}, 0.5F, {}, true}},
                                        .overrides = {{1, glm::vec3{0, 2, 0}}}};
                return std::array{layered, Animation{.playing = {0, 0.5}, .root_joint = 0}};
            },
            [](Village& v, auto& animations) {
                return v.scene.set_animations(std::array{v.walker, v.idler}, animations);
            }),
        plain_call("attach_to_a_joint",
                   [](Village& v) { return v.scene.set_parent(v.cart, v.walker, 1); }),
        call_with(
            "prepare_with_a_rider",
            [](Village& v) {
                ok(v.scene.set_parent(v.cart, v.walker, 1));
                return FrameRequest{.blend = 0.25F};
            },
            [](Village& v, auto& request) {
                Result<Snapshot> frame = v.preparer.prepare(v.scene, request);
                return frame ? Result<>{} : tl::unexpected(std::move(frame.error()));
            }),
        plain_call("hide_a_part",
                   [](Village& v) { return v.scene.set_part_visible(v.walker, 1, false); }),
        plain_call("hide_a_lone_mesh",
                   [](Village& v) { return v.scene.set_part_visible(v.still, 0, false); }),
        plain_call("set_first_pose", [](Village& v) { return v.scene.set_pose(v.idler, joints); }),
        plain_call("set_pose", [](Village& v) { return v.scene.set_pose(v.walker, joints); }),
        plain_call("set_palette",
                   [](Village& v) { return v.scene.set_palette(v.idler, joints, bounds); }),
        plain_call("set_palette_of_a_lone_mesh",
                   [](Village& v) { return v.scene.set_palette(v.cloth, joints, bounds); }),
        plain_call("set_morph_weights", [](Village& v) {
            return v.scene.set_morph_weights(v.cloth, std::array{3.0F});
        })};
}

/// Its clip polishes one part, hides the other and dims its lamp.
ModelRef driven_model() {
    const Part part{.mesh = cube_mesh()};
    const Channel polish{
        .property = Property::Material, .times = {0}, .values = {0}, .parameter = "roughness"};
    const Channel hide{.property = Property::Visibility, .target = 1, .times = {0}, .values = {0}};
    const Channel dim{
        .property = Property::Light, .times = {0}, .values = {1}, .parameter = "intensity"};
    return ok(Model::create({.parts = {part, part},
                             .clips = {ok(Clip::create({"", {polish, hide, dim}}))},
                             .lights = {{.light = {.casts_shadows = false}}}}));
}

/// Leaves work of every kind for the next frame.
void edit_everything(Village& v) {
    std::vector<ObjectId> ids(70);
    ok(v.scene.begin_step());
    ok(v.scene.create(v.newcomers(ids.size()), ids));
    ok(v.scene.destroy(std::array{v.crowd[1], v.crowd[2], v.house}));
    ok(v.scene.replace_mesh(v.cube, cube_mesh(20)));
    ok(v.scene.set_parameter(v.white, "metallic", 0.5F));
    ok(v.scene.set_transform(v.cart, far_corner));
    ok(v.scene.set_parent(v.still, v.passenger));
    ok(v.scene.add_camera({.cascades = {0}}, {{0, 0, 1000}}));
    ok(v.scene.set_animation(ok(v.scene.spawn(driven_model(), {{0, 0, -9}})), {{0}}));
    ok(v.preparer.request_pick(v.scene, v.camera, {0, 0}));
    if (v.held) {
        v.held->reply().occlusion(0, std::vector<std::uint64_t>(v.held->occlusion_tests().size()));
    }
}

Result<> prepare_with_everything(Village& v, const MeshRef& debug_mesh) {
    const std::array lines{DebugLine{}};
    const std::array meshes{DebugMesh{debug_mesh}};
    const std::array volumes{ShadowVolume{}};
    Result<Snapshot> frame = v.preparer.prepare(v.scene, {.blend = 0.25F,
                                                          .whole_scene = true,
                                                          .shadow_volumes = volumes,
                                                          .debug_lines = lines,
                                                          .debug_meshes = meshes});
    return frame ? Result<>{} : tl::unexpected(std::move(frame.error()));
}

std::vector<Call> frame_calls() {
    return {call_with(
                "prepare", [](Village&) { return cube_mesh(); }, prepare_with_everything),
            call_with(
                "prepare_after_edits",
                [](Village& v) {
                    edit_everything(v);
                    return cube_mesh();
                },
                prepare_with_everything),
            call_with(
                "prepare_with_workers",
                [](Village& v) {
                    v.preparer.set_settings(
                        {.executor = &inline_workers, .min_task_nanoseconds = 1});
                    return cube_mesh();
                },
                prepare_with_everything),
            plain_call("request_pick", [](Village& v) {
                Result<PickId> pick = v.preparer.request_pick(v.scene, v.camera, {0, 0});
                return pick ? Result<>{} : tl::unexpected(std::move(pick.error()));
            })};
}

} // namespace

std::vector<Call> every_call() {
    std::vector<Call> calls;
    for (const auto group :
         {resource_calls, attachment_calls, batch_calls, pose_calls, frame_calls}) {
        std::ranges::copy(group(), std::back_inserter(calls));
    }
    add_calls_on(calls, "a_still_object", &Village::still);
    add_calls_on(calls, "a_moving_object", &Village::moving);
    add_calls_on(calls, "a_still_model", &Village::house);
    add_calls_on(calls, "a_character", &Village::walker);
    add_calls_on(calls, "a_parent", &Village::cart);
    add_calls_on(calls, "a_child", &Village::passenger);
    return calls;
}

} // namespace stillframe::test
