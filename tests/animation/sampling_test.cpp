#include "animation/pose_evaluator.hpp"
#include "animation/random_model.hpp"
#include "support/simd_targets.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe::test {
namespace {

/// One channel at one time, straight from the formulas of the glTF specification.
glm::vec4 plain_sample(const Channel& channel, float time) {
    const bool spline = channel.interpolation == Interpolation::CubicSpline;
    const std::size_t width = channel.property == Property::Rotation ? 4 : 3;
    const auto at = [&](std::size_t key, std::size_t part = 1) {
        const float* v = &channel.values[(spline ? key * 3 + part : key) * width];
        return glm::vec4{v[0], v[1], v[2], width == 4 ? v[3] : 0.0F};
    };
    const std::size_t next = std::ranges::upper_bound(channel.times, time) - channel.times.begin();
    if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::Step) {
        return at(next == 0 ? 0 : next - 1);
    }
    const float span = channel.times[next] - channel.times[next - 1];
    const float t = (time - channel.times[next - 1]) / span;
    const glm::vec4 a = at(next - 1);
    const glm::vec4 b = at(next);
    if (spline) {
        return (2 * t * t * t - 3 * t * t + 1) * a +
               span * (t * t * t - 2 * t * t + t) * at(next - 1, 2) +
               (-2 * t * t * t + 3 * t * t) * b + span * (t * t * t - t * t) * at(next, 0);
    }
    if (width == 3) {
        return glm::mix(a, b, t);
    }
    const glm::quat q = glm::slerp(glm::quat{a.w, glm::vec3(a)}, glm::quat{b.w, glm::vec3(b)}, t);
    return {q.x, q.y, q.z, q.w};
}

struct PlainPose {
    std::vector<Joint> joints;
    glm::vec3 weights;
};

PlainPose plain_pose(const RandomModel& random, const Playback& playback) {
    const ModelDesc& desc = random.model->desc();
    PlainPose pose{desc.joints,
                   {desc.morph_weights[0], desc.morph_weights[1], desc.morph_weights[2]}};
    if (playback.clip == no_index) {
        return pose;
    }
    for (const Channel& channel : random.clips[playback.clip].channels) {
        const glm::vec4 value =
            plain_sample(channel, std::max(static_cast<float>(playback.time), 0.0F));
        Joint& joint = pose.joints[channel.target];
        if (channel.property == Property::Rotation) {
            joint.rotation = glm::normalize(glm::quat{value.w, glm::vec3(value)});
        } else {
            (channel.property == Property::Translation ? joint.translation
             : channel.property == Property::Scale     ? joint.scale
                                                       : pose.weights) = value;
        }
    }
    return pose;
}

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

void expect_plain_result(const RandomModel& random, const Animation& animation) {
    PoseEvaluator evaluator;
    evaluator.evaluate(*random.model, animation);
    const PlainPose a = plain_pose(random, animation.playing);
    const PlainPose b = plain_pose(random, animation.fading_in);
    const float fade = animation.fade;

    std::vector<glm::mat4> joints;
    for (std::uint32_t i = 0; i < a.joints.size(); ++i) {
        const Joint& from = a.joints[i];
        const Joint& to = b.joints[i];
        const float side = glm::dot(from.rotation, to.rotation) < 0 ? -1.0F : 1.0F;
        glm::mat4 local = glm::mat4_cast(
            glm::normalize(from.rotation * (1 - fade) + to.rotation * (fade * side)));
        local = glm::scale(local, glm::mix(from.scale, to.scale, fade));
        local[3] = {glm::mix(from.translation, to.translation, fade), 1.0F};
        joints.push_back(from.parent == no_index ? local : joints[from.parent] * local);
        expect_same_matrix(evaluator.joint(i), joints[i]);
    }
    for (glm::length_t i = 0; i < 3; ++i) {
        ASSERT_NEAR(evaluator.morph_weights()[i], glm::mix(a.weights, b.weights, fade)[i], 1e-4F);
    }

    const Skin& skin = random.model->desc().skins[0];
    std::vector<Matrix3x4> palette(skin.joints.size() + 1);
    evaluator.write_palette(skin, palette.data());
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        expect_same_matrix(palette[i],
                           joints[skin.joints[i]] * as_mat4(skin.inverse_binds[i].affine()));
    }
    ASSERT_EQ(palette.back(), Matrix3x4{}) << "it wrote past the palette";
}

TEST(Sampling, EveryTargetAgreesWithPlainScalarCode) {
    on_every_simd_target([] {
        Dice dice(7);
        for (int i = 0; i < 40 && !HasFailure(); ++i) {
            const RandomModel random(dice);
            for (int j = 0; j < 5; ++j) {
                expect_plain_result(random, random_animation(dice));
            }
        }
    });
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
