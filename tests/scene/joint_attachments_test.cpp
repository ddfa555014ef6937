#include "animation/posed.hpp"
#include "animation/random_model.hpp"

namespace stillframe::test {
namespace {

struct JointAttachments : testing::Test, Stage {
    /// Of the object's first part, in a frame that shows everything.
    Matrix3x4 shown(ObjectId id, float blend = 1.0F) {
        const Snapshot frame = seal({.blend = blend, .whole_scene = true});
        const std::size_t view = frame.views().size() - 1;
        Affine placed = frame.transforms()[entry_of(frame, id, view).value().index].affine();
        placed.position += frame.views()[view].origin;
        return Matrix3x4::from(placed);
    }

    /// Leaves the camera seeing only a centimetre around a point.
    void peep_at(const glm::dvec3& point) {
        ok(scene.set_camera(camera,
                            {.projection = Orthographic{0.01F, -0.005F, 0.005F}, .size = {1, 1}}));
        ok(scene.teleport(camera, {.position = point}));
    }

    ObjectId attach_cube(ObjectId parent, std::uint32_t joint, const Transform& local = {},
                         Mobility mobility = Mobility::Moving) {
        const ObjectId id = add_cube({}, mobility);
        ok(scene.set_transform(id, local));
        ok(scene.set_parent(id, parent, joint));
        return id;
    }

    void let_all_rest() {
        for (int frame = 0; frame < 140; ++frame) {
            (void)seal();
        }
    }
};

/// A character that takes steps, and can say where its joint was at any moment of the last.
struct Carrier {
    ModelRef model;
    ObjectId id;
    std::uint32_t joint = 0;
    Transform before;
    Transform latest;
    Animation animation;

    [[nodiscard]] Affine joint_at(float blend) const {
        Transform place = latest;
        place.position = glm::mix(before.position, latest.position, double{blend});
        Animation moment = animation;
        const double ago = step_seconds * (1.0 - blend);
        moment.playing.time -= ago;
        moment.fading_in.time -= ago;
        for (ClipLayer& layer : moment.layers) {
            layer.playback.time -= ago;
        }
        return Affine(place) * ok(evaluate_pose(*model, moment)).joints[joint].affine();
    }

    void step(Scene& scene, Dice& dice) {
        before = latest;
        latest.position += dice.one_in(2) ? dice.within(1) : glm::vec3{0.0F};
        animation.playing.time += step_seconds;
        animation.fading_in.time += step_seconds;
        for (ClipLayer& layer : animation.layers) {
            layer.playback.time += step_seconds;
        }
        ok(scene.set_animation(id, animation));
        if (latest.position != before.position) {
            ok(scene.set_transform(id, latest));
        }
    }

    static constexpr double step_seconds = 0.125;
};

TEST_F(JointAttachments, ChainsFollowTheirJointsAtEveryBlendAndAreSelectedWhereTheyAre) {
    Dice dice(21);
    for (int round = 0; round < 60; ++round) {
        std::array<Carrier, 2> carriers;
        for (Carrier& carrier : carriers) {
            carrier.model = RandomModel(dice).model;
            carrier.latest = dice.transform(2);
            carrier.id = ok(scene.spawn(carrier.model, carrier.latest));
            carrier.joint = dice.below(carrier.model->desc().joints.size());
        }
        auto& [horse, knight] = carriers;
        const Transform grip = dice.transform(2);
        const Transform tip{dice.within(2)};
        const ObjectId sword = attach_cube(knight.id, knight.joint, grip, Mobility(dice.below(2)));
        const LightId glow = ok(scene.add_light(
            {.kind = LightKind::Point, .range = 0.01F, .casts_shadows = false}, tip));
        ok(scene.set_parent(glow, sword));
        ok(scene.set_parent(knight.id, horse.id, horse.joint));
        (void)seal();
        for (Carrier& carrier : carriers) {
            carrier.animation = random_layered_animation(dice, *carrier.model);
            carrier.step(scene, dice);
        }
        for (int step = 0; step < 3; ++step) {
            ok(scene.begin_step());
            horse.step(scene, dice);
            knight.step(scene, dice);
            const auto sword_at = [&](float blend) {
                return horse.joint_at(blend) * knight.joint_at(blend) * Affine(grip);
            };
            ASSERT_TRUE(is_near(Matrix3x4::from(ok(scene.world_transform(glow))),
                                Matrix3x4::from(sword_at(1) * Affine(tip)), 1e-4F));
            const float blend = dice.between(0, 1);
            const Affine wanted = sword_at(blend);
            ASSERT_TRUE(is_near(shown(sword, blend), Matrix3x4::from(wanted), 1e-4F)) << round;

            peep_at(wanted.apply(glm::dvec3{0.49}));
            const std::optional entry = entry_of(seal({.blend = blend}), sword);
            ASSERT_TRUE(entry) << round;
            ASSERT_EQ(entry->draw.mirrored, glm::determinant(wanted.linear) < 0);
            peep_at(wanted.apply(tip.position));
            ASSERT_EQ(seal({.blend = blend}).lights().size(), 1U) << round;
        }
        ok(scene.destroy(horse.id));
        ASSERT_EQ(scene.object_count(), 1U);
    }
}

TEST_F(JointAttachments, FollowAHostsJointsAndPalettesBetweenSteps) {
    Dice dice(4);
    const ModelRef figure = figure_model(3);
    for (int round = 0; round < 40; ++round) {
        const ObjectId id = ok(scene.spawn(figure));
        const ObjectId hat = attach_cube(id, 2, {.scale = glm::vec3{0.01F}});
        std::vector<Matrix3x4> matrices(3);
        for (int step = 0; step < 2; ++step) {
            std::ranges::generate(matrices,
                                  [&] { return Matrix3x4::from(Affine(dice.transform(9))); });
            ok(scene.begin_step());
            // The box holds none of the joints, so it cannot cover for the hat.
            ok(round % 2 == 0 ? scene.set_pose(id, matrices)
                              : scene.set_palette(id, matrices, {{0, 0, 0}, {0.1, 0.1, 0.1}}));
        }
        EXPECT_EQ(ok(scene.pose(id)).joints, matrices);
        EXPECT_EQ(glm::vec3(ok(scene.world_transform(hat)).position), matrices[2].translation());
        const float blend = dice.between(0, 1);
        const Snapshot frame = seal({.blend = blend, .whole_scene = true});
        const glm::vec3 head = frame.palettes()[2].translation();
        peep_at(head);
        const std::optional entry = entry_of(seal({.blend = blend}), hat);
        ASSERT_TRUE(entry) << round;
        EXPECT_LT(glm::distance(glm::vec3(entry->position), head), 1e-4F);
        ok(scene.destroy(id));
    }
}

TEST_F(JointAttachments, ManyOnACharacterAtRestFollowItsNextClipIntoView) {
    const ObjectId id = ok(scene.create({{figure_model()}, {{-25, 0, -3}}, {}, Mobility::Still}));
    std::vector<ObjectId> riders;
    riders.reserve(30);
    for (int i = 0; i < 30; ++i) {
        riders.push_back(attach_cube(id, 1, {}, Mobility(i % 2)));
    }
    let_all_rest();
    EXPECT_TRUE(entries_in(seal(), seal().views()[0]).empty());
    ok(scene.set_animation(id, {{0, 1, Ending::Clamp}}));
    const Snapshot frame = seal();
    for (const ObjectId rider : riders) {
        EXPECT_EQ(entry_of(frame, rider).value().position, (glm::dvec3{0, 0.5, -3}));
    }
}

TEST_F(JointAttachments, CanMoveToAnotherJointOrLeaveAndThenRest) {
    const ObjectId id = ok(scene.spawn(figure_model(), {{0, 0, -9}}));
    const ObjectId hat = attach_cube(id, 1);
    EXPECT_EQ(shown(hat).translation(), (glm::vec3{0, 1, -9}));
    ok(scene.set_parent(hat, id, 0));
    EXPECT_EQ(shown(hat).translation(), (glm::vec3{0, 0.5, -9}));
    ok(scene.set_parent(hat, id));
    let_all_rest();
    ok(scene.set_animation(id, {{0, 0.5}}));
    EXPECT_EQ(shown(hat).translation(), (glm::vec3{0, 0, -9}));
    ok(scene.set_parent(hat, id, 1));
    EXPECT_EQ(shown(hat).translation(), (glm::vec3{12.5, 0.5, -9}));
}

TEST_F(JointAttachments, WhatCannotBeAttachedIsNamedAndChangesNothing) {
    ModelDesc desc = figure_desc();
    desc.joints[1].name = "hand";
    const ModelRef figure = ok(Model::create(desc));
    const ObjectId horse = ok(scene.spawn(figure));
    const ObjectId knight = ok(scene.spawn(figure));
    ok(scene.set_parent(knight, horse, "hand"));
    EXPECT_TRUE(fails(scene.set_parent(horse, knight, "hand"), ErrorCode::ParentCycle));
    EXPECT_TRUE(fails(scene.set_parent(knight, horse, "tail"), ErrorCode::UnknownName, "tail"));
    EXPECT_TRUE(fails(scene.set_parent(knight, horse, 2), ErrorCode::OutOfRange, "no joint 2"));
    EXPECT_TRUE(fails(scene.set_parent(knight, {}, 0), ErrorCode::StaleHandle));
    EXPECT_TRUE(fails(scene.set_parent(knight, add_cube({}), 0), ErrorCode::InvalidArgument,
                      "not a model"));
    for (const ModelRef& other : {ModelRef{}, figure_model(1), figure_model(2)}) {
        EXPECT_TRUE(
            fails(scene.set_appearance(horse, {other}), ErrorCode::InvalidArgument, "hand"));
    }
    EXPECT_FALSE(ok(scene.parent(horse)));
    EXPECT_EQ(ok(scene.world_transform(knight)).position, (glm::dvec3{0, 1, 0}));

    (void)seal();
    desc.joints[1].translation.y = 50;
    desc.parts[0].skin = no_index;
    ok(scene.set_appearance(horse, {ok(Model::create(desc))}));
    peep_at({0, 51.5, 0});
    EXPECT_TRUE(entry_of(seal(), knight));
}

} // namespace
} // namespace stillframe::test
