#include "animation/plain_pose.hpp"
#include "animation/posed.hpp"
#include "animation/random_model.hpp"
#include "support/allocations.hpp"
#include "support/simd_targets.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe::test {
namespace {

void expect_same_matrix(const Matrix3x4& got, const glm::mat4& want) {
    const glm::mat4 rows = glm::transpose(want);
    for (glm::length_t row = 0; row < 3; ++row) {
        ASSERT_LT(glm::distance(got.rows[row], rows[row]), 2e-4F * (1.0F + glm::length(rows[row])));
    }
}

glm::mat4 as_mat4(const Affine& affine) {
    glm::mat4 matrix{affine.linear};
    matrix[3] = {affine.position, 1.0F};
    return matrix;
}

/// Each array has one number to spare, which must be left alone.
void expect_plain_result(PoseEvaluator& evaluator, const RandomModel& random,
                         const Animation& animation) {
    const ModelDesc& desc = random.model->desc();
    const Skin& skin = desc.skins[0];
    std::vector<Matrix3x4> palette(skin.joints.size() + 1);
    std::vector<float> weights(desc.morph_weights.size() + 1, 9.0F);
    std::array<Matrix3x4, 2> mounts;
    evaluator.reserve(*random.model);
    evaluator.evaluate(*random.model, ClipSteps(*random.model, animation).latest(),
                       {nullptr, palette.data(), weights.data(), mounts.data()});
    const PlainPose plain = plain_pose(random, animation);
    const std::vector joints = plain.matrices();
    for (std::uint32_t i = 0; i < joints.size(); ++i) {
        expect_same_matrix(evaluator.joint(*random.model, i), joints[i]);
    }
    for (std::size_t i = 0; i < plain.weights.size(); ++i) {
        ASSERT_NEAR(weights[i], plain.weights[i], 1e-4F);
    }
    const Mount& mount = desc.parts[1].mount;
    expect_same_matrix(mounts[0], joints[mount.joint] * as_mat4(mount.offset));
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        expect_same_matrix(palette[i],
                           joints[skin.joints[i]] * as_mat4(skin.inverse_binds[i].affine()));
    }
    ASSERT_EQ(palette.back(), Matrix3x4{});
    ASSERT_EQ(mounts.back(), Matrix3x4{});
    ASSERT_EQ(weights.back(), 9.0F);
}

TEST(Sampling, LayersAndOverridesAgreeWithPlainScalarCodeOnEveryTarget) {
    on_every_simd_target([] {
        Dice dice(11);
        PoseEvaluator evaluator;
        for (int i = 0; i < 60 && !HasFailure(); ++i) {
            const RandomModel random(dice);
            for (int moment = 0; moment < 4; ++moment) {
                Animation animation = random_layered_animation(dice, *random.model);
                animation.root_joint = no_index;
                expect_plain_result(evaluator, random, animation);
            }
        }
    });
}

TEST(Sampling, EveryTargetAgreesWithPlainScalarCode) {
    on_every_simd_target([] {
        Dice dice(7);
        PoseEvaluator evaluator;
        for (int i = 0; i < 100 && !HasFailure(); ++i) {
            const RandomModel random(dice);
            for (int j = 0; j < 8; ++j) {
                expect_plain_result(evaluator, random, random_animation(dice));
            }
        }
    });
}

TEST(Sampling, EveryTargetStaysInsideTheBoundsBetweenSteps) {
    on_every_simd_target([] {
        Dice dice(8);
        for (int i = 0; i < 60; ++i) {
            Posed object{RandomModel(dice).model};
            for (int j = 0; j < 6; ++j) {
                object.animate(random_animation(dice));
                const Sphere& bounds = object.state.bounds();
                for (const glm::vec3& vertex :
                     vertices_of(*object.model, object.at(dice.between(0, 1)))) {
                    ASSERT_LE(glm::distance(glm::dvec3(vertex), bounds.center), bounds.radius);
                }
            }
        }
    });
}

TEST(Sampling, AJobsResultDoesNotDependOnWhatElseIsEvaluated) {
    Dice dice(9);
    PoseEvaluator shared;
    for (int round = 0; round < 30; ++round) {
        const RandomModel random(dice);
        ModelDesc desc = random.model->desc();
        // These are more clips than the evaluator keeps poses for.
        for (int i = 0; i < 4; ++i) {
            ClipDesc fewer = random.clips[i % 2];
            fewer.channels.resize(dice.below(fewer.channels.size() + 1));
            desc.clips.push_back(ok(Clip::create(fewer)));
        }
        Posed alone{ok(Model::create(desc))};

        std::vector<PoseState> states;
        std::vector<Shown> expected;
        for (int i = 0; i < 20; ++i) {
            Animation animation = random_animation(dice);
            animation.playing.clip = dice.below(desc.clips.size());
            if (dice.one_in(4)) {
                alone.pose(ok(evaluate_pose(*alone.model, animation)).joints);
            } else if (!dice.one_in(8)) {
                alone.animate(animation);
            }
            expected.push_back(alone.at(1.0F));
            states.push_back(std::exchange(alone.state, PoseState(alone.subject)));
        }
        std::vector together(states.size(), Shown(alone.subject, alone.state));
        std::vector<PoseJob> jobs(states.size());
        for (std::size_t i = 0; i < states.size(); ++i) {
            jobs[i] = together[i].job(&states[i]);
        }
        shared.reserve(*alone.model);
        ASSERT_EQ(allocations_during([&] { shared.evaluate(alone.model.get(), jobs, {}); }), 0U);
        ASSERT_TRUE(together == expected);
    }
}

TEST(Sampling, FindsItsKeysHoweverTheyAreSpaced) {
    const auto value_at = [](const std::vector<float>& times, double time) {
        Channel rising{.property = Property::MorphWeights, .times = times};
        for (std::size_t key = 0; key < times.size(); ++key) {
            rising.values.push_back(static_cast<float>(key));
        }
        const ModelRef model = ok(
            Model::create({.morph_weights = {0.0F}, .clips = {ok(Clip::create({"", {rising}}))}}));
        return ok(evaluate_pose(*model, {{0, time, Ending::Clamp}})).morph_weights[0];
    };
    EXPECT_FLOAT_EQ(value_at({0, 1, 1, 1, 2}, 1.0), 3.0F);
    EXPECT_FLOAT_EQ(value_at({0, 1.125F, 2, 3}, 1.0), 1.0F / 1.125F);
    EXPECT_FLOAT_EQ(value_at({0, 1e-30F, 1e30F}, 5e-31), 0.5F);
    EXPECT_FLOAT_EQ(value_at({0, 1e-30F, 1e30F}, 5e29), 1.5F);
    EXPECT_FLOAT_EQ(value_at({-3e38F, 3e38F}, 1.5e38), 0.75F);
    EXPECT_FLOAT_EQ(value_at({0, 0x1p-140F, 0x1p-139F}, 0x1p-141), 0.5F);
    EXPECT_FLOAT_EQ(value_at({2, 2, 2}, 1.0), 0.0F);
}

TEST(Sampling, AClipsSizeFollowsItsKeysHoweverFewTimesTheyShare) {
    const auto floats_for = [](std::uint32_t channels) {
        ClipDesc desc;
        for (std::uint32_t joint = 0; joint < channels; ++joint) {
            desc.channels.push_back({.target = 1000 * joint,
                                     .times = {0, 1e6F + float(joint)},
                                     .values = {0, 0, 0, 1, 1, 1}});
        }
        const ClipRef clip = ok(Clip::create(desc));
        std::size_t floats = 0;
        for (const detail::Track& track : clip->keys().tracks) {
            floats += track.times.size() * track.key_size;
        }
        return std::pair{floats, clip->keys().tracks.size()};
    };
    EXPECT_EQ(floats_for(3), (std::pair<std::size_t, std::size_t>{3 * 4 * 3, 1}));
    EXPECT_EQ(floats_for(2000), (std::pair<std::size_t, std::size_t>{2000 * 2 * 3, 2000}));
}

TEST(Sampling, AClipThatNeverChangesKeepsItsLength) {
    const Channel held{.times = {0, 7}, .values = {1, 2, 3, 1, 2, 3}};
    EXPECT_EQ(ok(Clip::create({"", {held}}))->duration(), 7.0F);
}

TEST(Sampling, ClipsLoopClampAndFade) {
    const ModelRef figure = figure_model();
    const auto carried = [&](const Animation& animation) {
        return ok(evaluate_pose(*figure, animation)).joints[0].translation().x;
    };
    EXPECT_NEAR(carried({{0, 1e6 + 0.2}}), 5.0F, 1e-4F);
    EXPECT_NEAR(carried({{0, -0.2}}), 20.0F, 1e-4F);
    EXPECT_EQ(carried({{0, 3.2, Ending::Clamp}}), 25.0F);
    EXPECT_EQ(carried({{0, -3.2, Ending::Clamp}}), 0.0F);
    EXPECT_NEAR(carried({.playing = {0, 0.8}, .fading_in = {1, 0.0}, .fade = 0.25F}), 15.0F, 1e-4F);
}

TEST(Sampling, RefusesWhatItCannotPlay) {
    const ModelRef figure = figure_model();
    EXPECT_TRUE(fails(evaluate_pose(*figure, {{2}}), ErrorCode::OutOfRange, "no clip 2"));
    EXPECT_TRUE(fails(posed_bounds(*figure, {{0, NAN}}), ErrorCode::NotFinite));
    EXPECT_TRUE(fails(culling_bounds(*figure, {.fade = 1.5F}), ErrorCode::InvalidArgument, "1.5"));
}

} // namespace
} // namespace stillframe::test
