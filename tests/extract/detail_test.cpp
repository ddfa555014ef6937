#include "support/stage.hpp"

namespace stillframe::test {
namespace {

/// The cube is 1,080 pixels across at one metre, so its levels change at 20 m and at 60 m.
class TreeWithLevels : public testing::Test {
protected:
    TreeWithLevels() {
        MeshDesc desc = cube_desc(3);
        desc.coarser = {{cube_mesh(2), 54.0F}, {cube_mesh(1), 18.0F}};
        ok(stage.scene.replace_mesh(stage.cube, ok(Mesh::create(desc))));
    }

    int level_in(const Snapshot& frame, std::size_t view) const {
        return 3 -
               int(frame.meshes()[entry_of(frame, tree, view)->draw.mesh]->triangle_count()) / 12;
    }
    int level_from(double distance) {
        ok(stage.scene.set_transform(stage.camera, {.position = {0, 0, distance}}));
        return level_in(stage.seal(), 0);
    }

    Stage stage;
    ObjectId tree = stage.add_cube({0, 0, 0}, Mobility::Still);
};

TEST_F(TreeWithLevels, ChangesLevelOnlyWellPastAThreshold) {
    EXPECT_EQ(level_from(19), 0);
    EXPECT_EQ(level_from(21), 0);
    EXPECT_EQ(level_from(23), 1);
    EXPECT_EQ(level_from(19), 1);
    EXPECT_EQ(level_from(21), 1);
    EXPECT_EQ(level_from(17), 0);
    EXPECT_EQ(level_from(100), 2);
    EXPECT_EQ(ok(stage.scene.settings(tree)), ObjectSettings{});
}

TEST_F(TreeWithLevels, HoldsItsLevelAsFarAsTheHysteresisSays) {
    stage.preparer.set_settings({.detail_hysteresis = 0.5F});
    EXPECT_EQ(level_from(19), 0);
    EXPECT_EQ(level_from(29), 0);
    EXPECT_EQ(level_from(31), 1);
    EXPECT_EQ(level_from(14), 1);
    EXPECT_EQ(level_from(13), 0);

    stage.preparer.set_settings({.detail_hysteresis = 0.0F});
    EXPECT_EQ(level_from(20.5), 1);
    EXPECT_EQ(level_from(19.5), 0);

    stage.preparer.set_settings({.detail_hysteresis = 1.5F});
    EXPECT_TRUE(
        fails(stage.preparer.prepare(stage.scene), ErrorCode::InvalidArgument, "hysteresis"));
}

TEST_F(TreeWithLevels, KeepsHysteresisForEachCamera) {
    stage.preparer.set_settings({.detail = DetailPolicy::PerView});
    const CameraId other = ok(stage.scene.add_camera({}, {.position = {0, 0, 40}}));
    EXPECT_EQ(level_from(10), 0);
    ok(stage.scene.set_transform(other, {.position = {0, 0, 20}}));
    EXPECT_EQ(level_from(20), 0);
    EXPECT_EQ(level_in(stage.seal(), 1), 1);
}

TEST_F(TreeWithLevels, DoesNotPassItsHistoryToTheNextObjectInItsSlot) {
    EXPECT_EQ(level_from(40), 1);
    ok(stage.scene.destroy(tree));
    tree = stage.add_cube({0, 0, 0});
    EXPECT_EQ(level_from(19.5), 0);
}

TEST_F(TreeWithLevels, IsChosenByCamerasAndNeverByALamp) {
    ok(stage.scene.set_transform(stage.camera, {.position = {0, 0, 100}}));
    ok(stage.scene.add_light({.kind = LightKind::Spot, .range = 10},
                             look_at({0, 3, 0}, {0, 0, 0})));
    EXPECT_EQ(level_in(stage.seal(), 1), 2);

    ok(stage.scene.add_camera({}, {.position = {0, 0, 10}}));
    const Snapshot finest = stage.seal();
    EXPECT_EQ((std::array{level_in(finest, 0), level_in(finest, 1), level_in(finest, 2)}),
              (std::array{0, 0, 0}));

    stage.preparer.set_settings({.detail = DetailPolicy::PerView});
    const Snapshot each = stage.seal();
    EXPECT_EQ((std::array{level_in(each, 0), level_in(each, 1), level_in(each, 2)}),
              (std::array{2, 0, 2}));
    EXPECT_EQ(entries_in(each, each.views()[2]).size(), 1U);
}

TEST_F(TreeWithLevels, IsNotRefinedByAViewOfTheWholeScene) {
    ok(stage.scene.set_transform(stage.camera, {.position = {0, 0, -5}}));
    ok(stage.scene.add_camera({}, {.position = {0, 0, 100}}));
    EXPECT_EQ(level_in(stage.seal(), 1), 2);
    EXPECT_EQ(level_in(stage.seal({.whole_scene = true}), 1), 2) << "it is behind the first camera";
}

TEST_F(TreeWithLevels, IsAtItsFinestForAllEvenFromAnotherOrigin) {
    ok(stage.scene.add_camera({}, {.position = {0, 0, 3000}}));
    EXPECT_EQ(level_from(10), 0);
    EXPECT_EQ(level_in(stage.seal(), 1), 0);
}

TEST_F(TreeWithLevels, AndAForestThatHasGoneLeaveNoHistoryBehind) {
    std::vector<ObjectId> forest(100'000);
    ok(stage.scene.create(std::vector(forest.size(), stage.cube_at({0, 0, -10})), forest));
    stage.seal();
    ok(stage.scene.destroy(forest));
    for (int i = 0; i < 200; ++i) {
        stage.seal();
    }
    EXPECT_LT(stage.preparer.retained_bytes(), 300'000U);
}

TEST_F(TreeWithLevels, CanBePinnedOrSwitchedOff) {
    ok(stage.scene.set_settings(tree, {.detail_bias = INFINITY}));
    EXPECT_EQ(level_from(500), 0);
    ok(stage.scene.set_settings(tree, {.detail_bias = 0}));
    EXPECT_EQ(level_from(2), 2);
    stage.preparer.set_settings({.detail = DetailPolicy::Off});
    EXPECT_EQ(level_from(500), 0);
}

TEST_F(TreeWithLevels, AsAPartGoesByItsOwnSize) {
    const MeshRef mesh = ok(stage.scene.mesh(stage.cube));
    const Mount tiny{.offset = Affine(Transform{.scale = glm::vec3{0.1F}})};
    ok(stage.scene.set_appearance(
        tree, {ok(Model::create({.parts = {{.mesh = mesh}, {.mesh = mesh, .mount = tiny}}}))}));
    ok(stage.scene.set_transform(stage.camera, {.position = {0, 0, 15}}));
    const Snapshot frame = stage.seal();
    for (const Entry& entry : entries_in(frame, frame.views()[0])) {
        EXPECT_EQ(frame.meshes()[entry.draw.mesh]->triangle_count(),
                  entry.instance.part == 0 ? 36U : 12U);
    }
    EXPECT_EQ(frame.draws().size(), 2U);
}

} // namespace
} // namespace stillframe::test
