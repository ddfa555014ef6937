#include "support/dice.hpp"
#include "support/stage.hpp"
#include "support/thread_executor.hpp"

namespace stillframe::test {
namespace {

Material material_of_256_bytes() {
    const glm::mat4 identity{1.0F};
    return Material(ok(MaterialLayout::create(
        {.parameters = {{"a", identity}, {"b", identity}, {"c", identity}, {"d", identity}}})));
}

std::size_t mirrored_in(const Snapshot& frame, const View& view) {
    return std::ranges::count_if(entries_in(frame, view),
                                 [](const Entry& entry) { return entry.draw.mirrored; });
}

std::ptrdiff_t entries_with_palette(const Snapshot& frame, std::uint32_t first_joint) {
    return std::ranges::count(entries_in(frame, frame.views()[0]), first_joint,
                              [](const Entry& entry) { return entry.instance.palette; });
}

TEST(Sharing, FiveHundredAndTwelveUsersOfOneBlockStoreItOnce) {
    Stage stage;
    const Material block = material_of_256_bytes();
    for (int i = 0; i < 512; ++i) {
        stage.white = ok(stage.scene.add_material(block));
        stage.add_cube({0, 0, -5 - i});
    }
    const Snapshot frame = stage.seal();
    EXPECT_EQ(frame.material_bytes().size(), 256U);
    EXPECT_EQ(frame.figures().payload.materials, 256U);
    EXPECT_EQ(frame.figures().material_versions_unique, 1U);
    EXPECT_EQ(frame.figures().material_versions_reused, 511U);
    EXPECT_EQ(frame.figures().payload.draws, sizeof(Draw) + 512 * sizeof(std::uint32_t));
    EXPECT_EQ(frame.draws().size(), 1U);
}

TEST(Sharing, EqualVersionsMadeApartStayApartAndLieByLayout) {
    Stage stage;
    const MaterialLayoutRef layout = material_of_256_bytes().layout();
    for (const AlphaMode alpha : {AlphaMode::Opaque, AlphaMode::Mask}) {
        for (const Material& material :
             {Material(layout, {alpha}), Material(pbr_layout(), {alpha})}) {
            stage.white = ok(stage.scene.add_material(material));
            stage.add_cube({0, 0, -5});
        }
    }
    const Snapshot frame = stage.seal();
    ASSERT_EQ(frame.layouts().size(), 2U);
    EXPECT_EQ(frame.material_bytes().size(), 2 * (256 + sizeof(PbrBlock)));
    for (const FrameMaterial& material : frame.materials()) {
        const FrameLayout& group = frame.layouts()[material.layout];
        EXPECT_LT(material.byte_offset - group.byte_offset,
                  group.block_count * group.layout->block_size());
        EXPECT_TRUE(std::ranges::equal(frame.bytes_of(material), Material(group.layout).bytes()));
    }
}

TEST(Sharing, FourPartsOnOnePoseStoreOnePaletteAndTwinsStoreTwo) {
    Stage stage;
    const ModelRef figure = figure_model(128, 4);
    ok(stage.scene.spawn(figure, {.position = {0, 0, -5}}));
    const Snapshot one = stage.seal();
    EXPECT_EQ(one.figures().payload.palettes, 128U * 48U);
    EXPECT_EQ(entries_with_palette(one, 0), 4);

    ok(stage.scene.spawn(figure, {.position = {0, 0, -5}}));
    const Snapshot two = stage.seal();
    EXPECT_EQ(two.figures().unique_poses, 2U);
    EXPECT_EQ(two.figures().pose_joints, 256U);
    EXPECT_EQ(entries_with_palette(two, 128), 4);
}

TEST(Sharing, TwoModelsStoreAMeshAndAMaterialOnceAndAreRecolouredApart) {
    Stage stage;
    const Part part{.mesh = cube_mesh()};
    const ObjectId first =
        ok(stage.scene.spawn(ok(Model::create({.parts = {part}})), {{0, 0, -5}}));
    const ObjectId second =
        ok(stage.scene.spawn(ok(Model::create({.parts = {part, part}})), {{1, 0, -5}}));
    const Snapshot shared = stage.seal();
    EXPECT_EQ(shared.meshes().size(), 1U);
    EXPECT_EQ(shared.materials().size(), 1U);

    ok(stage.scene.set_parameter(ok(stage.scene.material_of(first)), "metallic", 1.0F));
    const Snapshot apart = stage.seal();
    const auto version_of = [&](ObjectId id) {
        return apart.materials()[entry_of(apart, id)->draw.material].version;
    };
    EXPECT_NE(version_of(first), part.material.version());
    EXPECT_EQ(version_of(second), part.material.version());
}

TEST(Characters, CarryAPartOnAJointThatWasFoundByName) {
    ModelDesc desc = figure_desc(4);
    desc.joints[2].name = "hand";
    const ModelRef bare = ok(Model::create(desc));
    EXPECT_TRUE(fails(bare->find_joint("tail"), ErrorCode::UnknownName, "tail"));
    desc.parts.push_back({.mesh = cube_mesh(), .mount = {ok(bare->find_joint("hand"))}});
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(ok(Model::create(desc)), {{0, 0, -5}}));
    EXPECT_EQ(entry_of_part(stage.seal(), id, 1).position, (glm::dvec3{0, 0.75, -5}));
}

TEST(Characters, CostNoEvaluationUnlessSelected) {
    Stage stage;
    const ModelRef figure = figure_model();
    for (int i = 0; i < 10; ++i) {
        ok(stage.scene.set_animation(
            ok(stage.scene.spawn(figure, {.position = {0, 0, i < 3 ? -20 : 20}})), {{1}}));
    }
    const FrameFigures figures = stage.seal().figures();
    EXPECT_EQ(figures.source_objects, 10U);
    EXPECT_EQ(figures.evaluated_characters, 3U);
}

TEST(Characters, CarryRigidPartsOnTheirJointsWhoeverPosesThem) {
    ModelDesc armed = figure_desc();
    armed.parts.push_back({.mesh = cube_mesh(), .mount = {1, Affine(Transform{{0, 0, 1}})}});
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(ok(Model::create(armed)), {.position = {0, 0, -50}}));
    ok(stage.scene.set_animation(id, {{0, 0.5}}));
    EXPECT_EQ(entry_of_part(stage.seal(), id, 1).position, (glm::dvec3{12.5, 0.5, -49}));

    const Matrix3x4 raised = Matrix3x4::from(Affine(Transform{{0, 7, 0}}));
    ok(stage.scene.set_pose(id, std::array{Matrix3x4{}, raised}));
    const Snapshot posed = stage.seal();
    EXPECT_EQ(entry_of_part(posed, id, 1).position, (glm::dvec3{0, 7, -49}));
    EXPECT_EQ(posed.palettes()[1], raised);
    EXPECT_EQ(posed.figures().evaluated_characters, 0U);
}

TEST(Characters, WithAHostsPaletteAreCulledByTheHostsBounds) {
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(figure_model(), {.position = {0, 0, -50}}));
    const Matrix3x4 raised = Matrix3x4::from(Affine(Transform{{0, 7, 0}}));
    ok(stage.scene.set_palette(id, std::array{raised, raised}, {{0, 0, 90}, {1, 1, 91}}));
    EXPECT_FALSE(entry_of(stage.seal(), id));
    EXPECT_EQ(stage.seal({.whole_scene = true}).palettes()[0], raised);
}

TEST(Draws, AreGroupedByMaterialAndMeshWithMaskedOnesLast) {
    Dice dice(2);
    Stage stage;
    const std::array meshes{stage.cube, ok(stage.scene.add_mesh(cube_mesh()))};
    const std::array materials{
        ok(stage.scene.add_material(Material(pbr_layout(), {AlphaMode::Mask}))), stage.white};
    for (int i = 0; i < 300; ++i) {
        ok(stage.scene.create(
            {{.mesh = meshes[dice.below(2)], .material = materials[dice.below(2)]},
             {.position = {0, 0, -5 - i}},
             {},
             Mobility(dice.below(2))}));
    }
    const auto alphas_drawn = [&] {
        const Snapshot frame = stage.seal();
        std::vector<AlphaMode> alphas;
        for (const Draw& draw : frame[frame.views()[0].opaque]) {
            alphas.push_back(frame.materials()[draw.material].surface.alpha);
        }
        return alphas;
    };
    using enum AlphaMode;
    EXPECT_EQ(alphas_drawn(), (std::vector{Opaque, Opaque, Mask, Mask}));
    ok(stage.scene.replace_material(stage.white, Material(pbr_layout(), {Blend})));
    EXPECT_EQ(alphas_drawn(), (std::vector{Mask, Mask}));
}

TEST(Draws, AreGroupedAcrossModels) {
    Stage stage;
    const Part wall{.mesh = cube_mesh()};
    const Part roof{.mesh = cube_mesh()};
    for (int i = 0; i < 10; ++i) {
        ok(stage.scene.spawn(ok(Model::create({.parts = {wall, roof}})), {{0, 0, -5}}));
    }
    EXPECT_EQ(stage.seal().draws().size(), 2U);
}

TEST(Draws, MirroredInstancesGetTheOtherFrontFaceInShadowsToo) {
    Stage stage;
    ok(stage.scene.set_camera(stage.camera, {.cascades = {.count = 1}}));
    stage.add_sun();
    const ObjectId parent = ok(stage.scene.create({}));
    for (int i = 0; i < 10; ++i) {
        ObjectDesc desc = stage.cube_at({0, 0, -10 - i});
        desc.transform.scale = i < 3    ? glm::vec3{-1, 1, 1}
                               : i == 3 ? glm::vec3{-1, -1, 1}
                                        : glm::vec3{1};
        desc.parent = i == 9 ? parent : ObjectId{};
        ok(stage.scene.create(desc));
    }
    for (const std::size_t expected : {3U, 4U}) {
        const Snapshot frame = stage.seal();
        EXPECT_EQ(mirrored_in(frame, frame.views()[0]), expected);
        EXPECT_EQ(mirrored_in(frame, frame.views()[1]), expected);
        ok(stage.scene.set_transform(parent, {.scale = {1, -1, 1}}));
    }
}

TEST(Draws, BlendedOnesGoBackToFrontAndTiesNeverChangeOrder) {
    Dice dice(9);
    Stage stage;
    std::vector<ObjectId> expected;
    for (int i = 0; i < 14; ++i) {
        stage.white = ok(stage.scene.add_material(Material(pbr_layout(), {AlphaMode::Blend})));
        expected.push_back(stage.add_cube({0, 0,
                                           i == 0    ? -5
                                           : i == 13 ? -30
                                                     : -10},
                                          Mobility(i % 2)));
    }
    std::swap(expected.front(), expected.back());
    stage.white = ok(stage.scene.add_material({}));

    std::vector<ObjectId> others;
    for (std::size_t round = 0; round < 30; ++round) {
        ThreadPerJob pool(round % 4);
        stage.preparer.set_settings({.executor = &pool.executor, .min_task_nanoseconds = 1});
        ok(round % 3 == 2 ? stage.scene.destroy(std::exchange(others, {})) : Result<>{});
        for (int i = 0; i < 70; ++i) {
            others.push_back(stage.add_cube(dice.within(20), Mobility(dice.below(2))));
        }
        ok(stage.scene.set_mobility(expected[1 + dice.below(12)], Mobility(dice.below(2))));
        const Snapshot frame = stage.seal();
        EXPECT_TRUE(std::ranges::equal(
            entries_in(frame, frame.views()[0], frame.views()[0].blended), expected, {},
            [](const Entry& entry) { return entry.instance.object; }));
    }
}

} // namespace
} // namespace stillframe::test
