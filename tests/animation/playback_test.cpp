#include "animation/posed.hpp"
#include "animation/random_model.hpp"

#include <stillframe/animation/playback.hpp>

namespace stillframe::test {
namespace {

using Events = std::vector<std::uint32_t>;

/// Walks a one-second clip in sixteenths, which floats hold exactly. Events lie on eighths.
Events brute_force_events(int from, int until, Ending ending, std::span<const float> times) {
    Events events;
    for (int tick = std::min(from, until); tick < std::max(from, until); ++tick) {
        if (ending == Ending::Clamp && (tick < 0 || tick >= 16)) {
            continue;
        }
        const int within = (tick % 16 + 16) % 16;
        for (std::uint32_t i = 0; i < times.size(); ++i) {
            if (within == std::min(static_cast<int>(times[i] * 16), 15)) {
                events.push_back(i);
            }
        }
    }
    if (until < from) {
        std::ranges::reverse(events);
    }
    return events;
}

TEST(Events, AreThoseThatAWalkThroughEveryMomentMeets) {
    const ModelRef figure = figure_model();
    Dice dice(5);
    for (int round = 0; round < 3000; ++round) {
        std::vector<float> times(dice.below(6));
        std::ranges::generate(times, [&] { return float(dice.below(9)) / 8; });
        const auto ending = Ending(dice.below(2));
        const int from = int(dice.below(100)) - 50;
        const int until =
            dice.one_in(2) ? from + int(dice.below(5)) - 2 : int(dice.below(100)) - 50;
        ASSERT_EQ(ok(events_between(*figure, {0, from / 16.0, ending}, until / 16.0, times)),
                  brute_force_events(from, until, ending, times))
            << from << " to " << until;
    }
}

TEST(Events, ComeOnceEachHoweverTheStepsRound) {
    ModelDesc desc = figure_desc();
    desc.clips = {ok(Clip::create({"walk", {{.times = {0.7F}, .values = {0, 0, 0}}}}))};
    const ModelRef figure = ok(Model::create(desc));
    const std::array times{0.0F, 0.1F, 0.35F, 0.7F};
    for (const double step : {1.0 / 60, 0.1, double{0.7F}, -double{0.35F}, 2.3}) {
        Events all;
        Playback playback{0, -200 * step};
        for (int i = 0; i < 500; ++i, playback.time += step) {
            std::ranges::copy(ok(events_between(*figure, playback, playback.time + step, times)),
                              std::back_inserter(all));
        }
        EXPECT_EQ(all, ok(events_between(*figure, {0, -200 * step}, playback.time, times)));
        EXPECT_NEAR(double(all.size()), 4 * 500 * std::abs(step) / 0.7, 4);
    }
}

TEST(Events, ThatCannotBeListedAreRefused) {
    const ModelRef figure = figure_model();
    const std::array times{0.5F, 1.5F};
    EXPECT_TRUE(fails(events_between(*figure, {0}, 1, times), ErrorCode::OutOfRange, "event 1"));
    EXPECT_TRUE(fails(events_between(*figure, {5}, 1, {}), ErrorCode::OutOfRange, "clip 5"));
    EXPECT_TRUE(fails(events_between(*figure, {0}, std::nan(""), {}), ErrorCode::NotFinite));
    EXPECT_TRUE(fails(events_between(*figure, {0}, 1e12, std::span(times).first(1)),
                      ErrorCode::LimitExceeded, "carry"));
}

/// An armature, two more joints and the hips. The armature is turned, scaled and perhaps mirrored,
/// as exporters leave it. The clip moves the hips, and from none to all of their ancestors.
ModelRef random_walker(Dice& dice) {
    ModelDesc desc = figure_desc();
    desc.joints = {{"armature", no_index, dice.within(1), dice.rotation(),
                    glm::vec3{dice.one_in(3) ? -0.5F : 0.5F}},
                   {"root", 0, dice.within(1), dice.rotation()},
                   {"pelvis", 1, dice.within(1), dice.rotation(), {dice.one_in(3) ? -2 : 2, 2, 2}},
                   {"hips", 2, dice.within(1), dice.rotation()}};
    ClipDesc clip;
    for (std::uint32_t joint = dice.below(4); joint < 4; ++joint) {
        const RandomModel random(dice);
        for (Channel channel : random.clips[0].channels) {
            if (channel.target == 0 && channel.property != Property::MorphWeights &&
                (joint == 3 || channel.property != Property::Scale)) {
                channel.target = joint;
                clip.channels.push_back(channel);
            }
        }
    }
    if (dice.one_in(4)) {
        clip.channels.push_back({Property::Scale, 1, {}, {0, 2}, {1, 1, 1, 2, 2, 2}});
    }
    desc.clips = {ok(Clip::create(clip))};
    return ok(Model::create(desc));
}

TEST(RootMotion, AndThePoseHeldInPlaceMakeUpTheClip) {
    Dice dice(9);
    for (int round = 0; round < 300; ++round) {
        const ModelRef model = random_walker(dice);
        const bool turns = dice.one_in(2);
        const auto at = [&](double time) {
            return Animation{{0, time, Ending::Clamp}, {}, 0, {}, 3, turns};
        };

        const auto hips = [&](const Animation& animation) {
            return ok(evaluate_pose(*model, animation)).joints[3].affine();
        };
        // Where the object must stand for its held pose to look like the clip.
        const auto object_at = [&](const Animation& held) {
            const Affine in_place = hips(held);
            const glm::mat3 undone = glm::inverse(in_place.linear);
            return hips({held.playing}) * Affine{undone, glm::dmat3(undone) * -in_place.position};
        };
        const Animation from = at(dice.between(0, 2));
        const Animation to = at(dice.between(0, 2));
        ASSERT_TRUE(
            is_near(Matrix3x4::from(object_at(from) * Affine(ok(root_motion(*model, from, to)))),
                    Matrix3x4::from(object_at(to)), 1e-3F))
            << round;
        const glm::dvec3 off = hips(to).position - hips({}).position;
        ASSERT_NEAR(std::hypot(off.x, off.z), 0.0, 1e-4) << round;
    }
}

TEST(RootMotion, IncludesWhatAnAncestorCarriesItThrough) {
    ModelDesc desc = figure_desc();
    const Channel sidestep{.target = 1, .times = {0, 1}, .values = {0, 0, 0, 0, 0, 4}};
    const Channel spin{
        .property = Property::Rotation, .times = {0, 1}, .values = {0, 0, 0, 1, 0, 1, 0, 1}};
    desc.clips = {desc.clips[0], ok(Clip::create({"sidestep", {sidestep}})),
                  ok(Clip::create({"spin", {spin}}))};
    const ModelRef figure = ok(Model::create(desc));
    const auto is_at = [](const glm::dvec3& got, const glm::dvec3& wanted) {
        return glm::distance(got, wanted) < 1e-4;
    };
    const auto moved = [&](const auto& at) { return ok(root_motion(*figure, at(0.0), at(2.5))); };

    const auto carried = [](double time) { return Animation{{0, time}, {}, 0, {}, 1}; };
    EXPECT_TRUE(is_at(moved(carried).position, {62.5, 0, 0}));
    EXPECT_TRUE(
        is_at(ok(evaluate_pose(*figure, carried(2.5))).joints[1].translation(), {0, 0.5, 0}));
    EXPECT_LT(ok(culling_bounds(*figure, carried(0))).radius, 2);

    // A layer takes over only the joints that it drives, and that its mask lets through.
    const JointMask lower = ok(JointMask::create(*figure, std::array{0.0F, 1.0F}));
    const auto layered = [&](double time) {
        return Animation{{0, time}, {}, 0, {{{1, time}}, {{0, 0}, 1, lower}}, 1};
    };
    EXPECT_TRUE(is_at(moved(layered).position, {62.5, 0, 10}));

    const auto spun = [](double time) { return Animation{{2, time / 2}, {}, 0, {}, 1, true}; };
    EXPECT_NEAR(glm::angle(moved(spun).rotation), 1.25 * glm::half_pi<double>(), 1e-3);
    EXPECT_TRUE(is_at(ok(evaluate_pose(*figure, spun(2.5))).joints[1].apply({1, 0, 0}), {1, 1, 0}));
}

TEST(RootMotion, BoundsHoldTheAncestorThatMakesUpForIt) {
    ModelDesc desc = figure_desc();
    desc.parts = {{.mesh = cube_mesh(), .mount = {0}}};
    const Channel sidestep{.target = 1, .times = {0, 1}, .values = {0, 0, 0, 0, 0, 4}};
    desc.clips.push_back(ok(Clip::create({"sidestep", {sidestep}})));
    const ModelRef figure = ok(Model::create(desc));
    const Animation held{.playing = {2, 1, Ending::Clamp}, .root_joint = 1};
    const Box posed = ok(posed_bounds(*figure, held));
    const Sphere bounds = ok(culling_bounds(*figure, held));
    EXPECT_NEAR(posed.center().z, -4, 1e-5);
    EXPECT_LE(glm::distance(posed.min, bounds.center), bounds.radius);
}

TEST(RootMotion, AddsUpOverLoopsInEitherDirection) {
    ModelDesc desc = figure_desc();
    const Channel stride{.times = {0, 1}, .values = {0, 0, 0, 1, 3, 2}};
    const Channel veer{
        .property = Property::Rotation, .times = {0, 1}, .values = {0, 0, 0, 1, 0, 0.3F, 0, 1}};
    desc.clips = {ok(Clip::create({"circle", {stride, veer}}))};
    const ModelRef figure = ok(Model::create(desc));
    for (const bool turns : {false, true}) {
        for (const double step : {0.125, -0.3}) {
            const auto at = [&](int steps) {
                return Animation{{0, 0.25 + steps * step}, {}, 0, {}, 0, turns};
            };
            Affine walked;
            for (int i = 0; i < 60; ++i) {
                walked = walked * Affine(ok(root_motion(*figure, at(i), at(i + 1))));
            }
            const Transform whole = ok(root_motion(*figure, at(0), at(60)));
            EXPECT_TRUE(is_near(Matrix3x4::from(Affine(whole)), Matrix3x4::from(walked), 1e-4F));
            const double off = glm::distance(whole.position, glm::dvec3{1, 0, 2} * (60 * step));
            EXPECT_EQ(off < 1e-4, !turns);
        }
    }
}

TEST(RootMotion, FollowsAClipThatChangesItsRole) {
    const ModelRef figure = figure_model();
    const Animation promoted{.playing = {0, 0.25}, .root_joint = 0};
    for (const Animation& from : {Animation{{0, 0.875}, {0, 0.125}, 0.9F},
                                  Animation{.playing = {1}, .layers = {{{0, 0.125}}}}}) {
        EXPECT_EQ(ok(root_motion(*figure, from, promoted)).position.x, 3.125);
    }
}

TEST(RootMotion, FollowsTheWeightsOfTheClips) {
    const ModelRef figure = figure_model();
    const JointMask upper = ok(JointMask::create(*figure, std::array{0.0F, 1.0F}));
    const auto travel = [&](Animation from) {
        from.root_joint = 0;
        Animation to = from;
        to.playing.time = to.fading_in.time = 0.5;
        for (ClipLayer& layer : to.layers) {
            layer.playback.time = 0.25;
        }
        return ok(root_motion(*figure, from, to)).position.x;
    };
    EXPECT_EQ(travel({{0}, {1}, 0.25F}), 9.375);
    EXPECT_EQ(travel({.playing = {0}, .layers = {{{0}, 0.5F}}}), 9.375);
    EXPECT_EQ(travel({.playing = {0}, .layers = {{{0}, 1, {}, true}}}), 18.75);
    EXPECT_EQ(travel({.playing = {0}, .layers = {{{0}, 1, upper}, {{1}}}}), 12.5);
    EXPECT_TRUE(fails(root_motion(*figure, {}, {}), ErrorCode::InvalidArgument, "root_joint"));
    EXPECT_LT(ok(culling_bounds(*figure, {.playing = {0}, .root_joint = 0})).radius, 0.87);
}

} // namespace
} // namespace stillframe::test
