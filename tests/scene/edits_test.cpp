#include "support/stage.hpp"

namespace stillframe::test {
namespace {

TEST(Handles, GoStaleWithTheirObjectEvenWhenTheSlotIsReused) {
    Stage stage;
    const ObjectId crate = stage.add_cube({0, 0, -5});
    ok(stage.scene.destroy(crate));
    const ObjectId statue = stage.add_cube({1, 0, -5});
    ASSERT_EQ(statue.index, crate.index);

    Scene& scene = stage.scene;
    for (const Result<>& refused :
         {scene.destroy(crate), scene.set_transform(crate, {}), scene.teleport(crate, {}),
          scene.set_affine(crate, {}), scene.set_parent(crate, {}), scene.set_parent(statue, crate),
          scene.set_settings(crate, {}), scene.set_appearance(crate, {}),
          scene.set_animation(crate, {}), scene.set_mobility(crate, Mobility::Still),
          scene.set_material(crate, 0, stage.white), scene.set_camera({statue}, {}),
          scene.set_light({crate}, {})}) {
        EXPECT_TRUE(fails(refused, ErrorCode::StaleHandle, std::to_string(crate.index)));
    }
    EXPECT_EQ(ok(scene.transform(statue)).position.x, 1.0);
}

TEST(Handles, MeanNothingInAnotherSceneOrAfterAClear) {
    Stage stage;
    Stage twin;
    const ObjectId id = stage.add_cube({});
    ASSERT_EQ(twin.add_cube({}).index, id.index);
    EXPECT_FALSE(twin.scene.contains(id));
    EXPECT_TRUE(fails(twin.scene.mesh(stage.cube), ErrorCode::StaleHandle));

    const SceneGeneration before = stage.scene.generation();
    ok(stage.scene.clear());
    ok(stage.scene.create({}));
    ASSERT_EQ(ok(stage.scene.create({})).index, id.index);
    EXPECT_FALSE(stage.scene.contains(id));
    EXPECT_NE(stage.scene.generation(), before);
}

TEST(Edits, OneNanAmongAThousandIsNamedAndHarmsNothing) {
    Stage stage;
    std::vector<ObjectId> ids;
    std::vector<Transform> transforms;
    for (int i = 0; i < 1000; ++i) {
        transforms.push_back({.position = {i % 40 - 20, i / 40 - 12, -100}});
        ids.push_back(stage.add_cube(transforms.back().position));
    }
    const auto before = contents_of(stage.seal());
    transforms[0].position.z = -90;
    transforms[617].position.y = NAN;
    EXPECT_TRUE(fails(stage.scene.set_transforms(ids, transforms), ErrorCode::NotFinite,
                      "object " + std::to_string(ids[617].index) + ": its position"));
    EXPECT_TRUE(have_same(contents_of(stage.seal()), before));

    transforms[617].position.y = 3;
    ok(stage.scene.set_transforms(ids, transforms));
    const Snapshot frame = stage.seal();
    EXPECT_EQ(frame.figures().retained_objects, 1000U);
    EXPECT_EQ(entry_of(frame, ids[617])->position.y, 3.0);
}

TEST(Edits, BadValuesAreNamedAndChangeNothing) {
    Stage stage;
    Scene& scene = stage.scene;
    const ObjectId cube = stage.add_cube({0, 0, -5});
    const ObjectId figure = ok(scene.spawn(figure_model(), {.position = {0, 0, -9}}));
    const auto before = contents_of(stage.seal());

    EXPECT_TRUE(fails(scene.set_transform(cube, {.scale = {1, INFINITY, 1}}), ErrorCode::NotFinite,
                      "scale"));
    EXPECT_TRUE(fails(scene.set_transform(cube, {.rotation = {0, 0, 0, 0}}),
                      ErrorCode::InvalidArgument, "quaternion"));
    // GLM writes w first and Python last, so the advice names each component.
    EXPECT_TRUE(fails(scene.set_transform(cube, {.rotation = {0, 0, 0, 0}}),
                      ErrorCode::InvalidArgument, "w = 1, x = y = z = 0"));
    EXPECT_TRUE(fails(scene.teleport(cube, {.position = {1e30, 0, 0}}), ErrorCode::LimitExceeded));
    EXPECT_TRUE(
        fails(scene.set_affine(cube, {glm::mat3{NAN}, {}}), ErrorCode::NotFinite, "matrix"));
    EXPECT_TRUE(
        fails(scene.set_transforms({&cube, 1}, {}), ErrorCode::InvalidArgument, "1 handles and 0"));
    EXPECT_TRUE(fails(scene.set_parameter(stage.white, "roughness", glm::vec2{}),
                      ErrorCode::WrongType, "roughness"));
    EXPECT_TRUE(
        fails(scene.set_material(cube, 1, stage.white), ErrorCode::OutOfRange, "no part 1"));
    EXPECT_TRUE(fails(scene.set_animation(cube, {}), ErrorCode::InvalidArgument, "lone mesh"));
    EXPECT_TRUE(fails(scene.set_animation(figure, {{5}}), ErrorCode::OutOfRange, "no clip 5"));
    EXPECT_TRUE(fails(scene.set_pose(figure, std::array<Matrix3x4, 1>{}), ErrorCode::OutOfRange,
                      "takes 2 joint"));
    EXPECT_TRUE(fails(scene.set_palette(figure, std::array<Matrix3x4, 2>{}, {}),
                      ErrorCode::NotFinite, "bounds"));
    EXPECT_TRUE(
        fails(scene.set_morph_weights(cube, std::array{1.0F}), ErrorCode::OutOfRange, "takes 0"));
    EXPECT_TRUE(fails(scene.add_light({.intensity = -1}), ErrorCode::InvalidArgument, "intensity"));
    EXPECT_TRUE(fails(scene.set_sky({.haze = NAN}), ErrorCode::NotFinite, "haze"));

    const std::array descs{stage.cube_at({0, 0, -3}),
                           ObjectDesc{.appearance = {.mesh = stage.cube}}};
    std::array<ObjectId, 2> created;
    EXPECT_TRUE(
        fails(scene.create(descs, created), ErrorCode::StaleHandle, "new object 1 of the batch"));
    EXPECT_TRUE(
        fails(scene.destroy(std::array{cube, ObjectId{}}), ErrorCode::StaleHandle, "empty"));
    EXPECT_TRUE(have_same(contents_of(stage.seal()), before));
}

TEST(Edits, ABatchOfMatricesIsMadeWholeOrNotAtAll) {
    Stage stage;
    std::vector<ObjectId> ids;
    std::vector<Affine> placements;
    for (int i = 0; i < 150; ++i) {
        ids.push_back(stage.add_cube({0, 0, -5}, Mobility(i % 3 == 0)));
        placements.emplace_back(glm::mat3{1, 0, 0, float(i), 1, 0, 0, 0, 1},
                                glm::dvec3{0, 0, -10 - i});
    }
    const FrameContents before = contents_of(stage.seal());
    placements[140].linear[2][2] = NAN;
    EXPECT_TRUE(fails(stage.scene.set_affines(ids, placements), ErrorCode::NotFinite,
                      "object " + std::to_string(ids[140].index)));
    EXPECT_TRUE(have_same(contents_of(stage.seal()), before));

    placements[140].linear[2][2] = 1;
    ok(stage.scene.set_affines(ids, placements));
    const Snapshot frame = stage.seal();
    for (std::size_t i = 0; i < ids.size(); i += 7) {
        EXPECT_EQ(frame.transforms()[entry_of_part(frame, ids[i], 0).index],
                  Matrix3x4::from(placements[i]));
    }
}

TEST(Edits, ABatchOfParametersIsMadeWholeOrNotAtAll) {
    Stage stage;
    const ParameterId metallic = ok(pbr_layout()->parameter("metallic"));
    std::vector<MaterialId> ids;
    std::vector<ObjectId> users;
    std::vector<ParameterValue> values;
    for (int i = 0; i < 5; ++i) {
        ids.push_back(stage.white = ok(stage.scene.add_material({})));
        users.push_back(stage.add_cube({0, 0, -5}, Mobility(i % 2)));
        values.emplace_back(float(i) / 4);
    }
    const FrameContents before = contents_of(stage.seal());
    values[3] = glm::vec2{};
    EXPECT_TRUE(fails(stage.scene.set_parameters(ids, metallic, values), ErrorCode::WrongType,
                      "material " + std::to_string(ids[3].index)));
    EXPECT_TRUE(have_same(contents_of(stage.seal()), before));

    values[3] = 0.75F;
    ok(stage.scene.set_parameters(ids, metallic, values));
    const Snapshot frame = stage.seal();
    EXPECT_EQ(frame.figures().material_versions_created, 4U) << "the first had its value already";
    for (std::size_t i = 0; i < users.size(); ++i) {
        const FrameMaterial& drawn = frame.materials()[entry_of(frame, users[i])->draw.material];
        PbrBlock block{};
        std::memcpy(&block, frame.bytes_of(drawn).data(), sizeof block);
        EXPECT_EQ(block.metallic, float(i) / 4);
    }
}

TEST(Edits, ADegenerateCameraIsRefused) {
    Stage stage;
    for (const Camera& camera :
         {Camera{.projection = Perspective{.vertical_fov = 0}},
          Camera{.projection = Perspective{.near_plane = 0}},
          Camera{.projection = Perspective{.near_plane = 5, .far_plane = 5}},
          Camera{.size = {0, 720}}, Camera{.projection = Orthographic{.height = NAN}},
          Camera{.projection = Orthographic{.far_plane = INFINITY}},
          Camera{.projection = CustomProjection{glm::mat4{0.0F}}}}) {
        EXPECT_TRUE(
            fails(stage.scene.set_camera(stage.camera, camera), ErrorCode::DegenerateCamera));
        EXPECT_TRUE(fails(stage.scene.add_camera(camera), ErrorCode::DegenerateCamera));
    }
    EXPECT_EQ(stage.seal().cameras().size(), 1U);

    ok(stage.scene.set_parent(stage.camera,
                              ok(stage.scene.create({.transform = {.scale = {1, 0, 1}}}))));
    EXPECT_TRUE(
        fails(stage.preparer.prepare(stage.scene), ErrorCode::DegenerateCamera, "camera 0"));
    ok(stage.scene.set_parent(stage.camera, {}));
    EXPECT_EQ(stage.seal().cameras().size(), 1U);
}

TEST(Resources, LiveUntilTheHostAndTheLastObjectHaveLetGo) {
    Stage stage;
    const std::weak_ptr mesh = ok(stage.scene.mesh(stage.cube));
    const ObjectId id = stage.add_cube({0, 0, -5});
    ok(stage.scene.remove_mesh(stage.cube));
    EXPECT_TRUE(fails(stage.scene.create(stage.cube_at({})), ErrorCode::StaleHandle, "mesh"));
    EXPECT_TRUE(entry_of(stage.seal(), id));
    ok(stage.scene.destroy(id));
    stage.seal();
    EXPECT_TRUE(mesh.expired());

    ModelRef figure = figure_model();
    const std::weak_ptr part = figure->desc().parts[0].mesh;
    ok(stage.scene.destroy(ok(stage.scene.spawn(std::exchange(figure, nullptr)))));
    stage.seal();
    EXPECT_TRUE(part.expired());
}

TEST(Resources, ADecalKeepsTheMaterialThatTheHostHasRemoved) {
    Stage stage;
    const MaterialId paint = ok(stage.scene.add_material(ok(make_material({.metallic = 0.25F}))));
    const Version version = ok(stage.scene.material(paint)).version();
    const DecalId id = ok(stage.scene.add_decal({.material = paint}, {.position = {0, 0, -5}}));
    ok(stage.scene.remove_material(paint));
    stage.seal();
    ok(stage.scene.add_material({}));
    ok(stage.scene.set_decal(id, ok(stage.scene.decal(id))));

    const Snapshot frame = stage.seal();
    const std::span decals = frame[frame.cameras()[0].decals];
    ASSERT_EQ(decals.size(), 1U);
    EXPECT_EQ(frame.materials()[decals[0].material].version, version);
}

TEST(Resources, OneSpawnCanHaveAMaterialOfItsOwn) {
    Stage stage;
    const ModelRef figure = figure_model(2, 2);
    const ObjectId plain = ok(stage.scene.spawn(figure, {.position = {0, 0, -5}}));
    const ObjectId special = ok(stage.scene.spawn(figure, {.position = {1, 0, -5}}));
    EXPECT_EQ(ok(stage.scene.material_of(plain, 1)), ok(stage.scene.material_of(special, 1)));
    ok(stage.scene.set_material(special, 1, stage.white));
    EXPECT_EQ(ok(stage.scene.material_of(special, 1)), stage.white);
    EXPECT_NE(ok(stage.scene.material_of(plain, 1)), stage.white);
    EXPECT_EQ(stage.seal().materials().size(), 3U);
}

TEST(Resources, AModelsMaterialsStaySharedAndEditedWhileItCanBeSpawned) {
    Stage stage;
    ModelRef figure = figure_model(2, 2);
    const std::weak_ptr mesh = figure->desc().parts[0].mesh;
    const ObjectId first = ok(stage.scene.spawn(figure));
    ok(stage.scene.set_material(first, 0, stage.white));
    ok(stage.scene.set_parameter(ok(stage.scene.material_of(first, 1)), "metallic", 0.5F));
    stage.seal();
    const ObjectId second = ok(stage.scene.spawn(figure));
    const MaterialId shared = ok(stage.scene.material_of(second, 1));
    EXPECT_EQ(ok(stage.scene.material_of(first, 1)), shared);

    ok(stage.scene.destroy(std::array{first, second}));
    stage.seal();
    const ObjectId third = ok(stage.scene.spawn(figure));
    EXPECT_EQ(ok(stage.scene.material_of(third, 1)), shared);
    EXPECT_EQ(std::get<float>(ok(ok(stage.scene.material(shared)).get("metallic"))), 0.5F);

    ok(stage.scene.destroy(third));
    stage.seal();
    figure = nullptr;
    stage.seal();
    EXPECT_TRUE(mesh.expired());
}

} // namespace
} // namespace stillframe::test
