#include "support/stage.hpp"

namespace stillframe::test {
namespace {

const glm::quat quarter_turn = glm::angleAxis(1.5707964F, y_axis);

void expect_shown_at(const Snapshot& frame, ObjectId id, const glm::dvec3& position) {
    const auto entry = entry_of(frame, id, frame.views().size() - 1);
    ASSERT_TRUE(entry);
    EXPECT_LT(glm::distance(entry->position, position), 1e-4)
        << entry->position.x << ", " << entry->position.y << ", " << entry->position.z;
}

TEST(Hierarchy, ChildrenFollowTheirParentAndGoWithIt) {
    Stage stage;
    const ObjectId parent = stage.add_cube({0, 0, -10});
    const ObjectId child = stage.add_cube({2, 0, 0}, Mobility::Still);
    const LightId lamp = ok(stage.scene.add_light({}));
    ok(stage.scene.set_parent(child, parent));
    ok(stage.scene.set_parent(lamp, child));
    ok(stage.scene.set_transform(parent, {{0, 0, -20}, quarter_turn, glm::vec3{2.0F}}));
    EXPECT_NEAR(ok(stage.scene.world_transform(child)).position.z, -24.0, 1e-5);
    expect_shown_at(stage.seal({.whole_scene = true}), child, {0, 0, -24});

    ok(stage.scene.destroy(std::array{parent, child}));
    EXPECT_EQ(stage.scene.object_count(), 1U);
    EXPECT_TRUE(stage.seal().lights().empty());
}

TEST(Hierarchy, ATreeMovedOutOfSightLeavesNoGhostAndIsThereWhenLookedAt) {
    Stage stage;
    const ObjectId root = stage.add_cube({0, 0, -50});
    const ObjectId arm = ok(stage.scene.create({.transform = {{5, 0, 0}}, .parent = root}));
    const ObjectId tip = stage.add_cube({5, 0, 0});
    ok(stage.scene.set_parent(tip, arm));
    const auto hide_behind_the_camera = [&] {
        for (const double z : {-50, 40, 30}) {
            ok(stage.scene.set_transform(root, {{0, 0, z}}));
            EXPECT_EQ(entry_of(stage.seal(), tip).has_value(), z < 0);
        }
    };

    hide_behind_the_camera();
    expect_shown_at(stage.seal({.whole_scene = true}), tip, {10, 0, 30});
    hide_behind_the_camera();
    ok(stage.scene.set_transform(root, {{0, 0, 30}, quarter_turn, glm::vec3{4.0F}}));
    expect_shown_at(stage.seal(), tip, {0, 0, -10});
    hide_behind_the_camera();
    ok(stage.scene.set_transform(tip, {{-5, 0, -90}}));
    expect_shown_at(stage.seal(), tip, {0, 0, -60});
    ok(stage.scene.set_transform(tip, {{5, 0, 0}}));
    hide_behind_the_camera();
    ok(stage.scene.set_appearance(
        tip,
        {ok(Model::create({.parts = {{.mesh = cube_mesh(),
                                      .mount = {.offset = Affine(Transform{{0, 0, -80}})}}}}))}));
    expect_shown_at(stage.seal(), tip, {10, 0, -50});
}

TEST(Hierarchy, ACycleIsRefused) {
    Stage stage;
    const ObjectId a = stage.add_cube({});
    const ObjectId b = ok(stage.scene.create({.parent = a}));
    const ObjectId c = ok(stage.scene.create({.parent = b}));
    EXPECT_TRUE(fails(stage.scene.set_parent(a, c), ErrorCode::ParentCycle, "own ancestor"));
    EXPECT_TRUE(fails(stage.scene.set_parent(c, c), ErrorCode::ParentCycle));
    EXPECT_FALSE(ok(stage.scene.parent(a)));
    EXPECT_EQ(ok(stage.scene.parent(c)), b);
}

TEST(Hierarchy, AChainOfAHundredThousandNeedsNoStack) {
    Stage stage;
    const ObjectId root = stage.add_cube({0, 0, 0});
    ObjectId tip = root;
    for (int i = 0; i < 100'000; ++i) {
        tip = ok(stage.scene.create({.transform = {.position = {0, 0, -0.001}}, .parent = tip}));
    }
    ok(stage.scene.set_appearance(tip, stage.cube_at({}).appearance));
    expect_shown_at(stage.seal(), tip, {0, 0, -100});
    ok(stage.scene.destroy(root));
    EXPECT_EQ(stage.scene.object_count(), 1U);
}

TEST(Steps, AFrameShowsTheBlendAndNeverWritesItBack) {
    Stage stage;
    const ObjectId id = stage.add_cube({0, 0, -10});
    ok(stage.scene.begin_step());
    ok(stage.scene.set_transform(id, {.position = {9, 9, 9}}));
    ok(stage.scene.set_transform(id, {.position = {4, 0, -10}}));
    ok(stage.scene.set_transform(stage.camera, {.position = {0, 2, 0}}));
    for (const float blend : {0.25F, 1.0F, 0.0F}) {
        const Snapshot frame = stage.seal({.blend = blend});
        expect_shown_at(frame, id, {4 * blend, 0, -10});
        EXPECT_EQ(frame.views()[0].origin.y, 2 * blend);
        EXPECT_EQ(ok(stage.scene.world_transform(id)).position.x, 4.0);
    }
    ok(stage.scene.begin_step());
    expect_shown_at(stage.seal({.blend = 0.25F}), id, {4, 0, -10});
}

TEST(Steps, ATurnOfAnySizeIsBlendedEvenlyAndTheShortWay) {
    for (const float angle : {0.001F, 0.089F, 0.091F, 3.0F}) {
        Stage stage;
        const ObjectId id = stage.add_cube({0, 0, -5});
        ok(stage.scene.begin_step());
        ok(stage.scene.set_transform(id, {{0, 0, -5}, glm::angleAxis(angle, y_axis) * -3.0F}));
        const Snapshot frame = stage.seal({.blend = 0.2F});
        const Matrix3x4& shown = frame.transforms()[entry_of_part(frame, id, 0).index];
        EXPECT_NEAR(shown.rows[0].z, std::sin(0.2F * angle), 4e-6F) << angle;
    }
}

TEST(Steps, ATeleportAndANewObjectAreNotBlended) {
    Stage stage;
    const ObjectId jumper = stage.add_cube({0, 0, -10});
    ok(stage.scene.begin_step());
    ok(stage.scene.teleport(jumper, {.position = {5, 0, -10}}));
    ok(stage.scene.set_transform(jumper, {.position = {6, 0, -10}}));
    const ObjectId newborn = stage.add_cube({0, 0, 0});
    ok(stage.scene.set_transform(newborn, {.position = {-3, 0, -10}}));
    const Snapshot frame = stage.seal({.blend = 0.5F});
    expect_shown_at(frame, jumper, {6, 0, -10});
    expect_shown_at(frame, newborn, {-3, 0, -10});
}

TEST(Steps, AChildSwingsWithItsParentRatherThanCuttingTheCorner) {
    for (const bool as_matrix : {false, true}) {
        Stage stage;
        const ObjectId hub = stage.add_cube({0, 0, -10});
        const ObjectId tip = stage.add_cube({2, 0, 0});
        ok(stage.scene.set_parent(tip, hub));
        ok(stage.scene.begin_step());
        const Transform turned{{0, 0, -10}, quarter_turn};
        ok(as_matrix ? stage.scene.set_affine(hub, Affine(turned))
                     : stage.scene.set_transform(hub, turned));
        expect_shown_at(stage.seal({.blend = 0.5F}), tip,
                        {std::sqrt(2.0), 0, -10 - std::sqrt(2.0)});
    }
}

TEST(Steps, SelectionTestsWhatIsShownAndNotEitherStep) {
    Stage stage;
    const ObjectId id = stage.add_cube({-100, 0, -10});
    ok(stage.scene.begin_step());
    ok(stage.scene.set_transform(id, {.position = {100, 0, -10}}));
    EXPECT_TRUE(entry_of(stage.seal({.blend = 0.5F}), id));
    EXPECT_FALSE(entry_of(stage.seal({.blend = 1.0F}), id));
}

TEST(Steps, AClipThatFadedIntoItselfOrRestartedShowsNothingInBetween) {
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(figure_model(), {.position = {0, 0, -50}}));
    ok(stage.scene.set_animation(id, {{0, 0.8}, {0, 0.8}, 0.95F}));
    ok(stage.scene.begin_step());
    ok(stage.scene.set_animation(id, {{0, 0.8}}));
    EXPECT_NEAR(stage.seal({.blend = 0.25F}).palettes()[0].translation().x, 20.0F, 1e-4F);

    ok(stage.scene.begin_step());
    ok(stage.scene.set_animation(id, {{0, 0.0, Ending::Clamp}}));
    ok(stage.scene.teleport(id, {.position = {0, 0, -40}}));
    EXPECT_EQ(stage.seal({.blend = 0.5F}).palettes()[0].translation().x, 0.0F);
}

TEST(Hierarchy, ACameraOrLightIgnoresItsOwnScaleUnderAParentToo) {
    Stage stage;
    const ObjectId ahead = stage.add_cube({0, 0, -5});
    for (const ObjectId id : {ObjectId{stage.camera}, ObjectId{ok(stage.scene.add_light({}))}}) {
        ok(stage.scene.set_parent(id, ok(stage.scene.create({}))));
        ok(stage.scene.set_transform(id, {.scale = {2, 1, -1}}));
    }
    const Snapshot frame = stage.seal();
    EXPECT_TRUE(entry_of(frame, ahead));
    EXPECT_EQ(frame.lights()[0].direction.z, -1.0F);
}

TEST(Steps, ClipTimeIsBlendedForwardsAcrossAWrap) {
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(figure_model(), {.position = {0, 0, -50}}));
    ok(stage.scene.set_animation(id, {{0, 0.9}}));
    ok(stage.scene.begin_step());
    ok(stage.scene.set_animation(id, {{0, 0.1}}));
    EXPECT_NEAR(stage.seal({.blend = 0.25F}).palettes()[0].translation().x, 0.95F * 25, 1e-4F);
    EXPECT_NEAR(stage.seal({.blend = 0.75F}).palettes()[0].translation().x, 0.05F * 25, 1e-4F);
}

} // namespace
} // namespace stillframe::test
