// The preparer's side of occlusion, with the test standing in for a device.

#include "support/stage.hpp"

#include <deque>
#include <map>

namespace stillframe::test {
namespace {

void answer_all(const Snapshot& frame, std::uint64_t samples) {
    frame.reply().occlusion(0, std::vector(frame.occlusion_tests().size(), samples));
}

class HeavyCrate : public testing::Test {
protected:
    HeavyCrate() {
        stage.preparer.set_settings({.occlusion = OcclusionMode::Latent});
        ok(stage.scene.replace_mesh(stage.cube, cube_mesh(100)));
    }

    /// Returns a frame in which all is hidden, and whose own tests are unanswered.
    Snapshot hide_everything() {
        answer_all(stage.seal(), 0);
        answer_all(stage.seal(), 0);
        Snapshot frame = stage.seal();
        EXPECT_EQ(frame.views()[0].opaque.count, 0U);
        return frame;
    }
    [[nodiscard]] const OcclusionCounts& counts() const {
        return stage.preparer.occlusion_counts();
    }

    Stage stage;
    ObjectId crate = stage.add_cube({0, 0, -20});
};

TEST_F(HeavyCrate, ResultNeverReachesTheStatueThatTookItsSlot) {
    const Snapshot asked = hide_everything();
    ok(stage.scene.destroy(crate));
    stage.seal();
    const ObjectId statue = stage.add_cube({0, 0, -20});
    ASSERT_EQ(statue.index, crate.index);
    EXPECT_TRUE(entry_of(stage.seal(), statue));
    answer_all(asked, 0);
    EXPECT_TRUE(entry_of(stage.seal(), statue));
    EXPECT_EQ(counts().stale_object, 1U);
}

TEST_F(HeavyCrate, IsDrawnAtOnceAfterAnyEditThatChangesWhatWasTested) {
    Scene& scene = stage.scene;
    const ObjectId parent = ok(scene.create({}));
    const std::vector<std::function<Result<>()>> edits{
        [&] {
            return scene.set_appearance(crate,
                                        {ok(Model::create({.parts = {{.mesh = cube_mesh(100)}}}))});
        },
        [&] { return scene.set_appearance(crate, stage.cube_at({}).appearance); },
        [&] { return scene.replace_mesh(stage.cube, cube_mesh(99)); },
        [&] { return scene.teleport(crate, {{1, 0, -20}}); },
        [&] { return scene.set_parent(crate, parent); },
        [&] { return scene.teleport(parent, {}); },
        [&] { return scene.set_mobility(crate, Mobility::Still); },
        [&] { return scene.set_transform(crate, {{1, 0.001, -20}}); },
        [&] { return scene.set_transform(parent, {{0, 0.001, 0}}); }};
    for (std::size_t i = 0; i < edits.size(); ++i) {
        const Snapshot asked = hide_everything();
        ok(edits[i]());
        answer_all(asked, 0);
        EXPECT_TRUE(entry_of(stage.seal(), crate)) << "after edit " << i;
        EXPECT_EQ(counts().stale_object, i + 1);
    }
}

TEST_F(HeavyCrate, StaysHiddenThroughOrdinaryStepsAndColours) {
    answer_all(hide_everything(), 0);
    ok(stage.scene.set_transform(crate, {{0.1, 0, -20}}));
    ok(stage.scene.set_transform(stage.camera, {{0, 0.1, 0}}));
    ok(stage.scene.set_parameter(stage.white, "metallic", 1.0F));
    EXPECT_FALSE(entry_of(stage.seal(), crate));
}

TEST_F(HeavyCrate, AndTwoHundredPropsAreAllDrawnInTheFrameOfACut) {
    for (int i = 0; i < 199; ++i) {
        stage.add_cube({i % 20 - 10, i / 20, -30}, Mobility::Still);
    }
    const std::vector<std::function<Result<>()>> cuts{
        [&] { return stage.scene.teleport(stage.camera, {{0, 0, 1}}); },
        [&] { return stage.scene.set_camera(stage.camera, {.projection = Perspective{1.3F}}); },
        [&] {
            return stage.scene.set_camera(
                stage.camera, {.projection = Perspective{1.3F}, .eye = StereoEye::Right});
        }};
    for (const auto& cut : cuts) {
        const std::array on_their_way{hide_everything(), stage.seal()};
        ok(cut());
        const std::uint64_t before = counts().wrong_camera;
        answer_all(on_their_way[0], 0);
        answer_all(on_their_way[1], 0);
        EXPECT_EQ(stage.seal().figures().draw_entries, 200U);
        EXPECT_EQ(counts().wrong_camera - before, on_their_way[0].occlusion_tests().size() +
                                                      on_their_way[1].occlusion_tests().size());
    }
}

TEST_F(HeavyCrate, InAGroupIsDrawnWhenTheGroupGainsAMember) {
    ok(stage.scene.set_mobility(crate, Mobility::Still));
    stage.add_cube({2, 0, -20}, Mobility::Still);
    const Snapshot hidden = hide_everything();
    EXPECT_EQ(hidden.occlusion_tests().size(), 1U);
    answer_all(hidden, 0);
    const ObjectId tower = stage.add_cube({1, 5, -20}, Mobility::Still);
    EXPECT_TRUE(entry_of(stage.seal(), tower));
}

TEST_F(HeavyCrate, HiddenFromOneCameraIsStillInTheOtherAndInTheShadows) {
    stage.add_sun();
    ok(stage.scene.add_camera({}));
    for (int i = 0; i < 2; ++i) {
        stage.seal().reply().occlusion(0, std::array<std::uint64_t, 2>{0, 18});
    }
    const Snapshot frame = stage.seal();
    EXPECT_FALSE(entry_of(frame, crate, 0));
    EXPECT_TRUE(entry_of(frame, crate, 1));
    EXPECT_TRUE(casts_shadow(frame, crate));
}

TEST_F(HeavyCrate, IsVisibleToACameraInOrTouchingItsProxy) {
    for (const double z : {-20.0, -19.42}) {
        ok(stage.scene.teleport(stage.camera, {}));
        answer_all(hide_everything(), 0);
        ok(stage.scene.set_transform(stage.camera, {{0, 0, z}}));
        const Snapshot frame = stage.seal();
        EXPECT_TRUE(entry_of(frame, crate));
        EXPECT_TRUE(frame.occlusion_tests().empty());
    }
}

TEST_F(HeavyCrate, ComesBackWhenItsEvidenceAgesOutAndDroppedFramesReturnTheirTickets) {
    hide_everything();
    for (int i = 0; i < 3; ++i) {
        stage.seal();
    }
    EXPECT_TRUE(entry_of(stage.seal(), crate));
    stage.preparer.drain_feedback(stage.scene);
    EXPECT_EQ(counts().issued, counts().returned + counts().applied_occluded);
}

TEST_F(HeavyCrate, ResultNeverReachesItsNamesakeInAReplacedScene) {
    const Snapshot asked = hide_everything();
    Stage next;
    ok(next.scene.replace_mesh(next.cube, cube_mesh(100)));
    const ObjectId namesake = next.add_cube({0, 0, -20});
    stage.scene = std::move(next.scene);
    answer_all(asked, 0);
    EXPECT_TRUE(entry_of(stage.seal(), namesake));
    EXPECT_EQ(counts().applied_occluded, 2U);
}

TEST_F(HeavyCrate, InExactModeIsDeferredBehindAProxyThatHoldsIt) {
    stage.preparer.set_settings({});
    const ObjectId other = stage.add_cube({5, 0, -20});
    answer_all(stage.seal(), 0);
    const Snapshot frame = stage.seal();
    ASSERT_EQ(frame.views()[0].deferred.count, 2U);
    for (const ObjectId id : {crate, other}) {
        const Entry entry = *entry_of(frame, id);
        const OcclusionTest& test = frame.occlusion_tests()[entry.draw.test];
        const Box proxy{test.min, test.max};
        EXPECT_TRUE(proxy.contains(entry.position - 0.501) &&
                    proxy.contains(entry.position + 0.501));
        EXPECT_LT(proxy.size().x, 1.2);
    }
}

TEST_F(HeavyCrate, ExactModeStandsDownWhileNothingIsHiddenAndWakesAtACut) {
    stage.preparer.set_settings({});
    std::size_t active_frames = 0;
    for (int i = 0; i < 200; ++i) {
        const Snapshot frame = stage.seal();
        active_frames += frame.occlusion_tests().size();
        answer_all(frame, 18);
    }
    EXPECT_GT(active_frames, 20U) << "it should try again now and then";
    EXPECT_LT(active_frames, 40U);
    ok(stage.scene.teleport(stage.camera, {}));
    for (int i = 0; i < 100; ++i) {
        const Snapshot frame = stage.seal();
        ASSERT_EQ(frame.views()[0].occlusion, OcclusionMode::Exact);
        answer_all(frame, 0);
    }
}

TEST_F(HeavyCrate, ExactModeStandsDownForACameraThatIsRevisedInEveryFrame) {
    stage.preparer.set_settings({});
    std::size_t active_frames = 0;
    for (int i = 0; i < 200; ++i) {
        ok(stage.scene.set_camera(stage.camera,
                                  {.eye = i % 2 == 0 ? StereoEye::Left : StereoEye::Right}));
        const Snapshot frame = stage.seal();
        active_frames += frame.occlusion_tests().size();
        answer_all(frame, 0);
    }
    EXPECT_LT(active_frames, 40U);
}

TEST_F(HeavyCrate, CutByATiltedNearPlaneGetsNoProxyAndKeepsItsShadow) {
    // Only what is above y = 1 is drawn, as in a reflection in water.
    glm::mat4 rows = glm::transpose(stage.seal().views()[0].projection);
    rows[2] = rows[3] - glm::vec4{0, 1, 0, -1};
    ok(stage.scene.set_camera(stage.camera,
                              {.projection = CustomProjection{glm::transpose(rows)}}));
    ok(stage.scene.set_transform(crate, {{0, 1, -20}}));
    const ObjectId clear = stage.add_cube({0, 2.5, -5});
    stage.add_sun();
    const Snapshot frame = stage.seal();
    ASSERT_EQ(frame.occlusion_tests().size(), 1U);
    EXPECT_EQ(frame.occlusion_tests()[0].ticket.object().id, clear.bits());
    EXPECT_TRUE(casts_shadow(frame, crate) && casts_shadow(frame, clear));
}

TEST_F(HeavyCrate, GivenAPaletteLeavesItsGroupForAWiderProxy) {
    MeshDesc pole = cube_desc(100);
    for (glm::vec3& position : pole.positions) {
        position *= glm::vec3{0.2F, 10.0F, 0.2F};
    }
    pole.influences = 1;
    pole.joints.assign(8, 0);
    pole.weights.assign(8, 1.0F);
    ok(stage.scene.replace_mesh(stage.cube, ok(Mesh::create(pole))));
    ok(stage.scene.set_mobility(crate, Mobility::Still));
    stage.add_cube({0, 0, -21}, Mobility::Still);
    EXPECT_LT(stage.seal().occlusion_tests()[0].max.x, 1.0F);
    ok(stage.scene.set_palette(crate, std::array<Matrix3x4, 1>{},
                               {{-4.5, -0.1, -0.1}, {4.5, 0.1, 0.1}}));
    const Snapshot frame = stage.seal();
    ASSERT_EQ(frame.occlusion_tests().size(), 2U);
    EXPECT_EQ(frame.occlusion_tests()[1].ticket.object().id, crate.bits());
    EXPECT_GT(frame.occlusion_tests()[1].max.x, 4.5F);
}

TEST(LateAnswers, HideThingsWithNoWindowSetByHand) {
    for (const OcclusionMode mode : {PreparerSettings{}.occlusion, OcclusionMode::Latent}) {
        for (const std::size_t lateness : {1U, 3U, 4U, 7U, 16U}) {
            SCOPED_TRACE(testing::Message() << lateness << " frames late, mode " << int(mode));
            Stage stage;
            stage.preparer.set_settings({.occlusion = mode});
            ok(stage.scene.replace_mesh(stage.cube, cube_mesh(100)));
            for (int i = 0; i < 10; ++i) {
                stage.add_cube({i - 5, 0, -20}, Mobility(i % 2));
            }
            std::deque<Snapshot> on_their_way;
            std::size_t frames_hidden = 0;
            for (std::size_t i = 0; i < 150; ++i) {
                if (on_their_way.size() == lateness) {
                    answer_all(on_their_way.front(), 0);
                    on_their_way.pop_front();
                }
                const View& view = on_their_way.emplace_back(stage.seal()).views()[0];
                frames_hidden += i >= 50 && view.opaque.count == 0 ? 1 : 0;
            }
            EXPECT_EQ(frames_hidden, 100U);
        }
    }
}

TEST_F(HeavyCrate, GetsTheBudgetAheadOfLighterThings) {
    stage.preparer.set_settings({.occlusion_budget = 1});
    stage.cube = ok(stage.scene.add_mesh(cube_mesh(30)));
    for (int i = 0; i < 10; ++i) {
        stage.add_cube({i, 0, -30});
    }
    const Snapshot frame = stage.seal();
    ASSERT_EQ(frame.occlusion_tests().size(), 1U);
    EXPECT_EQ(frame.occlusion_tests()[0].ticket.object().id, crate.bits());
}

TEST(OcclusionGroups, StayTheSameWhileTheirCellIsRecolouredUnderAMovingCamera) {
    for (const double spacing : {0.7, 1.0, 1.1, 1.3, 2.5}) {
        Stage stage;
        ok(stage.scene.replace_mesh(stage.cube, cube_mesh(40)));
        ObjectId last;
        for (int i = 0; i < 11 * 11; ++i) {
            const glm::dvec3 site{i % 11, 0, -(i / 11)};
            last = stage.add_cube(site * spacing - glm::dvec3{0, 0, 30}, Mobility::Still);
        }
        std::map<std::uint64_t, float> widths;
        for (int i = 0; i < 100; ++i) {
            ok(stage.scene.set_transform(stage.camera, {{0.5 + 0.013 * i, 2, 0}}));
            ok(stage.scene.set_tint(last, {0.01F * static_cast<float>(i), 1, 1, 1}));
            const Snapshot frame = stage.seal();
            for (const OcclusionTest& test : frame.occlusion_tests()) {
                const float width = test.max.x - test.min.x;
                ASSERT_NEAR(widths.try_emplace(test.ticket.object().id, width).first->second, width,
                            0.3);
            }
            answer_all(frame, 0);
        }
        EXPECT_GE(widths.size(), 2U);
    }
}

TEST(OcclusionGroups, OfOneLargeModelHaveTicketsEnough) {
    ModelDesc level;
    const MeshRef heavy = cube_mesh(100);
    for (int i = 0; i < 100 * 100; ++i) {
        const Transform place{{i % 100 - 50, i / 100 - 50, -200}};
        level.parts.push_back({.mesh = heavy, .mount = {.offset = Affine(place)}});
    }
    Stage stage;
    ok(stage.scene.spawn(ok(Model::create(level))));
    std::deque<Snapshot> in_flight;
    for (int i = 0; i < 12; ++i) {
        in_flight.push_back(stage.seal());
        if (in_flight.size() > 3) {
            answer_all(in_flight.front(), 0);
            in_flight.pop_front();
        }
    }
    EXPECT_EQ(stage.preparer.occlusion_counts().stale_slot, 0U);
    EXPECT_EQ(in_flight.back().views()[0].opaque.count, 0U);
}

} // namespace
} // namespace stillframe::test
