#include "animation/posed.hpp"
#include "animation/random_model.hpp"
#include "support/allocations.hpp"

#include <limits>

namespace stillframe::test {
namespace {

/// A root with a spine and a leg, and an arm on the spine. Clip 0 lifts each by 1 m in a second.
ModelRef branching_model(std::string name = "hero", std::string arm = "arm") {
    ModelDesc desc = figure_desc(4);
    desc.name = std::move(name);
    desc.joints = {{"root"}, {"spine", 0}, {"leg", 0}, {std::move(arm), 1}};
    ClipDesc lift;
    for (std::uint32_t joint = 0; joint < 4; ++joint) {
        lift.channels.push_back({.target = joint, .times = {0, 1}, .values = {0, 0, 0, 0, 1, 0}});
    }
    desc.clips = {ok(Clip::create(lift))};
    return ok(Model::create(desc));
}

TEST(Layers, AMaskHoldsAJointAndAllBelowIt) {
    const ModelRef hero = branching_model();
    const Pose pose = ok(
        evaluate_pose(*hero, {.layers = {{{0, 0.5}, 0.5F, ok(JointMask::below(*hero, "spine"))}}}));
    std::vector<float> heights(pose.joints.size());
    std::ranges::transform(pose.joints, heights.begin(),
                           [](const Matrix3x4& joint) { return joint.translation().y; });
    EXPECT_EQ(heights, (std::vector{0.0F, 0.25F, 0.0F, 0.5F}));
}

TEST(Layers, AMaskFitsEveryModelOfItsSkeletonAndNoOther) {
    const ModelRef hero = branching_model();
    const Animation masked{.layers = {{}, {{0}, 1, ok(JointMask::below(*hero, "spine"))}}};
    EXPECT_TRUE(evaluate_pose(*branching_model("twin"), masked));
    const Result<Pose> refused = evaluate_pose(*branching_model("bird", "wing"), masked);
    for (const char* words : {"layer 1", "spine", "hero", "bird"}) {
        EXPECT_TRUE(fails(refused, ErrorCode::InvalidArgument, words));
    }
    EXPECT_TRUE(fails(JointMask::below(*hero, "tail"), ErrorCode::UnknownName, "tail"));
    EXPECT_TRUE(fails(JointMask::create(*hero, std::array{1.0F}), ErrorCode::OutOfRange, "4"));
    EXPECT_TRUE(fails(JointMask::create(*hero, std::array{1.0F, 1.0F, 2.0F, 1.0F}),
                      ErrorCode::InvalidArgument, "leg"));
}

TEST(Layers, ABadOneIsNamedAndRefusesItsWholeBatch) {
    Scene scene;
    const ModelRef hero = branching_model();
    const std::array ids{ok(scene.spawn(hero)), ok(scene.spawn(hero))};
    const auto set = [&](const Animation& second) {
        return scene.set_animations(ids, std::array{Animation{{0, 0.5}}, second});
    };
    const glm::vec3 not_finite{std::numeric_limits<float>::quiet_NaN()};
    EXPECT_TRUE(fails(set({.layers = {{{7}}}}), ErrorCode::OutOfRange, "no clip 7"));
    EXPECT_TRUE(fails(set({.layers = {{{0}, 1.5F}}}), ErrorCode::InvalidArgument, "weight is 1.5"));
    EXPECT_TRUE(fails(set({.root_joint = 4}), ErrorCode::OutOfRange, "no joint 4"));
    EXPECT_TRUE(fails(set({.overrides = {{9}}}), ErrorCode::OutOfRange, "no joint 9"));
    EXPECT_TRUE(fails(set({.overrides = {{2, not_finite}}}), ErrorCode::NotFinite, "leg"));
    EXPECT_TRUE(fails(set({.overrides = {{.joint = 3, .rotation = glm::quat{0, 0, 0, 0}}}}),
                      ErrorCode::InvalidArgument, "arm"));
    EXPECT_EQ(ok(scene.pose(ids[0])).joints, ok(evaluate_pose(*hero)).joints);
}

TEST(Layers, TheirTimesWeightsAndOverridesAreBlendedBetweenSteps) {
    Posed hero{branching_model()};
    const JointMask arm = ok(JointMask::below(*hero.model, "arm"));
    hero.animate({.layers = {{}, {{0, 0.2}, 0.25F, arm}}, .overrides = {{2, glm::vec3{2, 0, 0}}}});
    hero.animate({.layers = {{{0, 0.4}, 0.75F, arm}}, .overrides = {{2, glm::vec3{4, 0, 0}}}});
    EXPECT_NEAR(hero.at(0.5F).palette[3].translation().y, 0.15F, 1e-6F);
    EXPECT_EQ(hero.at(0.5F).palette[2].translation().x, 3.0F);
    hero.animate({});
    EXPECT_EQ(hero.at(0.5F).palette, std::vector<Matrix3x4>(4));
    hero.animate({.layers = {{{0, 0.5}}}});
    EXPECT_EQ(hero.at(0.0F), hero.at(1.0F));
}

TEST(Layers, EveryPoseLiesInsideItsBoundsAtEveryBlend) {
    Dice dice(3);
    for (int round = 0; round < 150 && !HasFailure(); ++round) {
        Posed figure{RandomModel(dice).model};
        Animation animation;
        for (int step = 0; step < 6; ++step) {
            animation = step % 2 == 0 ? random_layered_animation(dice, *figure.model)
                                      : stepped_on(dice, animation);
            figure.animate(animation);
            const auto expect_inside = [&](float share, const Sphere& bounds) {
                for (const glm::dvec3 vertex : vertices_of(*figure.model, figure.at(share))) {
                    ASSERT_LE(glm::distance(vertex, bounds.center), bounds.radius) << round;
                }
            };
            expect_inside(1.0F, ok(culling_bounds(*figure.model, animation)));
            for (const float share : {0.0F, dice.between(0, 1), 1.0F}) {
                expect_inside(share, figure.state.bounds());
            }
        }
    }
}

TEST(Layers, ASteadyBatchAllocatesNothingWithThemOrWithout) {
    Stage stage;
    const ModelRef hero = branching_model();
    const std::array ids{ok(stage.scene.spawn(hero, {{0, 0, -9}})), ok(stage.scene.spawn(hero))};
    ok(stage.scene.set_parent(stage.add_cube({}), ids[0], "arm"));
    std::array animations{Animation{.layers = {{{0}, 1, ok(JointMask::below(*hero, "spine"))}},
                                    .root_joint = 0,
                                    .overrides = {{.joint = 3, .rotation = glm::quat{1, 0, 0, 0}}}},
                          Animation{{0}, {0}, 0.5F}};
    const auto play = [&] {
        for (int step = 0; step < 4; ++step) {
            animations[0].layers[0].playback.time = animations[1].playing.time += 0.01;
            ok(stage.scene.begin_step());
            ok(stage.scene.set_animations(ids, animations));
            (void)stage.seal({.blend = 0.5F});
        }
    };
    play();
    play();
    EXPECT_EQ(allocations_during(play), 0U);
}

} // namespace
} // namespace stillframe::test
