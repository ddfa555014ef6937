#include "animation/posed.hpp"
#include "animation/random_model.hpp"
#include "support/allocations.hpp"
#include "support/simd_targets.hpp"

namespace stillframe::test {
namespace {

Matrix3x4 turned(float angle, const glm::dvec3& pivot = {0, 0, 0}, float scale = 1.0F) {
    const Transform turn{pivot, glm::angleAxis(angle, glm::vec3{0, 0, 1}), glm::vec3{scale}};
    return Matrix3x4::from(Affine(turn) * Affine(Transform{-pivot}));
}

MeshRef skinned_cube(std::uint32_t joints, std::size_t targets = 0) {
    MeshDesc cube = figure_model(joints)->desc().parts[0].mesh->desc();
    cube.morph_targets.assign(targets, {.positions = std::vector(8, glm::vec3{4, 0, 0})});
    return ok(Mesh::create(cube));
}

TEST(HostPoses, SwingBetweenStepsAsTheClipThatTheyCameFromWould) {
    Posed figure{figure_model(4)};
    const auto joints_at = [&](double time) {
        return ok(evaluate_pose(*figure.model, {{1, time, Ending::Clamp}})).joints;
    };
    figure.pose(joints_at(0.0));
    figure.pose(joints_at(1.0));
    for (const float share : {0.0F, 0.25F, 0.5F, 1.0F}) {
        EXPECT_TRUE(is_near(figure.at(share).palette[3], joints_at(share)[3], 1e-4F)) << share;
    }
}

TEST(HostPoses, APaletteTurnsAboutItsPivotAndKeepsItsSize) {
    Posed cube{.mesh = skinned_cube(1)};
    cube.skin(std::array{turned(0.2F, {3, 1, 0}, -2.0F)});
    cube.skin(std::array{turned(3.0F, {3, 1, 0}, -2.0F)});
    EXPECT_TRUE(is_near(cube.at(0.25F).palette[0], turned(0.9F, {3, 1, 0}, -2.0F)));
}

// Each matrix turns and stretches, and some are flat or mirrored. A joint also travels in a line,
// and a palette's entry swings about a pivot.
TEST(HostPoses, EveryTargetAgreesWithTheMotionThatTheStepsWereTakenFrom) {
    on_every_simd_target([] {
        Dice dice(6);
        for (int round = 0; round < 60 && !HasFailure(); ++round) {
            const std::uint32_t count = 1 + dice.below(20);
            const std::uint32_t seed = dice.below(1000);
            const auto matrices_at = [&](float share, bool joints) {
                Dice same(seed);
                std::vector<Matrix3x4> matrices;
                for (std::uint32_t i = 0; i < count; ++i) {
                    const glm::vec3 axis = glm::normalize(same.within(1));
                    const Affine turn(Transform{
                        same.within(2), glm::angleAxis(same.between(0, 3.1F) * share, axis)});
                    Transform own = same.transform(2);
                    own.scale[i % 3] *= same.one_in(4) ? 0.0F : 1.0F + share;
                    Affine placed = turn * Affine(own);
                    if (joints) {
                        placed.position = glm::dvec3(same.within(2) * (1.0F + share));
                    }
                    matrices.push_back(Matrix3x4::from(placed));
                }
                return matrices;
            };
            ModelDesc desc = figure_desc(count);
            for (Joint& joint : desc.joints) {
                joint.parent = no_index;
            }
            Posed figure{ok(Model::create(desc))};
            for (const bool joints : {false, true}) {
                for (const float end : {0.0F, 1.0F}) {
                    joints ? figure.pose(matrices_at(end, true))
                           : figure.skin(matrices_at(end, false));
                }
                const float share = dice.between(0, 1);
                const std::vector got = figure.at(share).palette;
                const std::vector want = matrices_at(share, joints);
                for (std::uint32_t i = 0; i < count; ++i) {
                    ASSERT_TRUE(is_near(got[i], want[i], 1e-4F)) << i << " of " << count;
                }
            }
        }
    });
}

TEST(HostPoses, AJointThatGrowsFromNothingDoesNotTurn) {
    Posed figure{figure_model(1)};
    figure.pose(std::array{turned(2.0F, {}, 0.0F)});
    figure.pose(std::array{turned(2.0F)});
    EXPECT_TRUE(is_near(figure.at(0.5F).palette[0], turned(2.0F, {}, 0.5F)));
}

TEST(HostPoses, MorphWeightsAreBlendedUntilTheyAreCleared) {
    Posed cube{.mesh = skinned_cube(1, 2)};
    cube.morph(std::array{0.0F, 1.0F});
    EXPECT_EQ(cube.at(0.25F).weights, (std::vector{0.0F, 1.0F}));
    cube.morph(std::array{1.0F, 3.0F});
    EXPECT_EQ(cube.at(0.25F).weights, (std::vector{0.25F, 1.5F}));
    cube.morph({});
    EXPECT_TRUE(cube.at(0.25F).weights.empty());
    EXPECT_EQ(cube.state.bounds(), cube.mesh->sphere());
}

TEST(HostPoses, AreNotBlendedAcrossACutOrAChangeOfSource) {
    Posed figure{figure_model(1)};
    figure.pose(std::array{turned(1.0F)});
    figure.skin(std::array{turned(2.0F)});
    EXPECT_EQ(figure.at(0.0F).palette[0], turned(2.0F));
    figure.skin(std::array{turned(3.0F)});
    figure.state.cut(figure.step);
    EXPECT_EQ(figure.at(0.0F).palette[0], turned(3.0F));

    figure.animate({{0, 0.2}});
    figure.pose(std::array{turned(1.0F)});
    EXPECT_FALSE(figure.state.plays_clips());
    figure.animate({{0, 0.4}});
    EXPECT_EQ(figure.at(0.0F), figure.at(1.0F));
}

TEST(HostPoses, EveryBlendIsInsideTheBounds) {
    Dice dice(3);
    for (int round = 0; round < 200 && !HasFailure(); ++round) {
        const RandomModel random(dice);
        Posed object{random.model};
        const bool palettes = dice.one_in(2);
        for (int step = 0; step < 3; ++step) {
            const std::vector weights = random_weights(dice, *random.model, 3);
            Posed source{random.model};
            source.morph(weights);
            const Animation animation = random_animation(dice);
            source.animate(animation);
            if (palettes) {
                Box box;
                for (const glm::vec3& vertex : vertices_of(*random.model, source.at(1.0F))) {
                    box.add(glm::dvec3(vertex));
                }
                object.skin(source.at(1.0F).palette, box);
            } else {
                object.pose(ok(evaluate_pose(*random.model, animation)).joints);
            }
            object.state.set_morph_weights(object.subject, weights, object.step);
            const Sphere& bounds = object.state.bounds();
            for (const float share : {0.0F, 0.3F, 0.5F, 0.8F, 1.0F}) {
                for (const glm::vec3& vertex : vertices_of(*random.model, object.at(share))) {
                    ASSERT_LE(glm::distance(glm::dvec3(vertex), bounds.center), bounds.radius);
                }
            }
        }
    }
}

TEST(HostPoses, BoundsHoldAnArmThatIsFoldedInBothStepsAndStraightBetween) {
    Posed arm{figure_model(3)};
    for (const float angle : {-1.5F, 1.5F}) {
        const glm::dvec3 bone{0, 10, 0};
        const Affine shoulder = turned(angle).affine();
        const Affine elbow{turned(-angle).affine().linear, shoulder.apply(bone)};
        const Affine hand{glm::mat3{1.0F}, elbow.apply(bone)};
        arm.pose(std::array{turned(angle), Matrix3x4::from(elbow), Matrix3x4::from(hand)});
    }
    const glm::dvec3 hand = arm.at(0.5F).palette[2].translation();
    EXPECT_NEAR(hand.y, 20.0, 1e-3);
    EXPECT_LT(glm::distance(hand, arm.state.bounds().center), arm.state.bounds().radius);
}

TEST(HostPoses, APaletteCarriesThePartsAndLightsOnItsJoints) {
    Dice dice(4);
    for (int round = 0; round < 20; ++round) {
        ModelDesc desc = RandomModel(dice).model->desc();
        desc.lights = {{}, {.mount = {dice.below(desc.joints.size()), Affine(dice.transform(1))}}};
        Posed object{ok(Model::create(desc))};
        const Animation animation = random_animation(dice);
        object.animate(animation);
        object.skin(object.at(1.0F).palette);

        const Pose pose = ok(evaluate_pose(*object.model, animation));
        const std::vector mounts = object.at(1.0F).mounts;
        ASSERT_EQ(mounts.size(), 2U);
        EXPECT_TRUE(is_near(mounts[0], Matrix3x4::from(pose.place(desc.parts[1].mount)), 1e-4F));
        EXPECT_TRUE(is_near(mounts[1], Matrix3x4::from(pose.place(desc.lights[1].mount)), 1e-4F));
    }
}

TEST(HostPoses, APaletteThatCannotPlaceAMountIsRefusedByName) {
    const auto check = [](const ModelDesc& desc) {
        const Posed object{ok(Model::create(desc))};
        return check_palette(object.subject, std::array<Matrix3x4, 2>{}, Box::unbounded());
    };
    ModelDesc unskinned = figure_desc();
    unskinned.joints.push_back({.name = "hand", .parent = 1});
    unskinned.parts.push_back({.name = "sword", .mesh = cube_mesh(), .mount = {2}});
    EXPECT_TRUE(fails(check(unskinned), ErrorCode::InvalidArgument, "sword"));
    EXPECT_TRUE(fails(check(unskinned), ErrorCode::InvalidArgument, "hand"));

    ModelDesc flat = figure_desc();
    flat.skins[0].inverse_binds[0].rows[1] = {};
    flat.lights.push_back({.name = "torch", .mount = {0}});
    EXPECT_TRUE(fails(check(flat), ErrorCode::InvalidArgument, "torch"));
}

TEST(HostPoses, AReplacementMeshThatDoesNotFitIsRefusedByName) {
    Posed cube{.mesh = skinned_cube(2, 1)};
    EXPECT_TRUE(cube.state.check_fits(*cube_mesh()));
    cube.skin(std::array{Matrix3x4{}, turned(3.0F, {9, 0, 0})}, {{0, 0, 0}, {1, 1, 1}});
    EXPECT_TRUE(fails(cube.state.check_fits(*skinned_cube(3)), ErrorCode::OutOfRange, "reads 3"));
    EXPECT_TRUE(fails(cube.state.check_fits(*cube_mesh()), ErrorCode::OutOfRange, "cube"));
    cube.morph(std::array{1.0F});
    EXPECT_TRUE(
        fails(cube.state.check_fits(*skinned_cube(2, 2)), ErrorCode::OutOfRange, "2 targets"));

    const MeshRef fitting = skinned_cube(2, 1);
    ok(cube.state.check_fits(*fitting));
    cube.state.refit(*fitting);
    EXPECT_TRUE(cube.state.bounds().box().contains(turned(3.0F, {9, 0, 0}).apply({4, 0, 0})));
}

TEST(PoseStates, AllocateNothingForAnimationsThatWereReserved) {
    Dice dice(5);
    Posed object{RandomModel(dice).model};
    object.animate({{1}});
    object.morph(random_weights(dice, *object.model, 2));
    const std::array batch{Animation{{0}, {1}, 0.5F}, Animation{}, Animation{{1}}, Animation{{0}}};
    for (const Animation& animation : batch) {
        object.state.reserve_animation(object.subject, animation);
    }
    const auto set_all = [&] {
        for (const Animation& animation : batch) {
            object.animate(animation);
        }
    };
    EXPECT_EQ(allocations_during(set_all), 0U);
}

} // namespace
} // namespace stillframe::test
