#include "support/stage.hpp"

namespace stillframe::test {
namespace {

class Picking : public testing::Test {
protected:
    Picking() {
        ok(stage.scene.set_camera(stage.camera,
                                  {.projection = Perspective{1.5707964F}, .size = {2, 2}}));
        ok(stage.scene.set_settings(cube, {.user_data = 77}));
    }

    /// A frame that carries a request for the top right pixel.
    Snapshot ask() {
        ok(stage.preparer.request_pick(stage.scene, stage.camera, {1, 0}));
        return stage.seal();
    }
    std::vector<PickOutcome> outcomes() {
        picks = stage.preparer.take_picks(stage.scene);
        std::vector<PickOutcome> ended;
        std::ranges::transform(picks, std::back_inserter(ended), &Pick::outcome);
        return ended;
    }

    static constexpr PickSample on_the_cube{.instance = 0, .depth = 10.0F};
    Stage stage;
    ObjectId cube = stage.add_cube({5, 5, -10.5});
    std::vector<Pick> picks;
};

TEST_F(Picking, UsesTheCameraOfItsOwnFrame) {
    const Reply reply = ask().reply();
    ok(stage.scene.set_transform(stage.camera, {{3, 0, 0}}));
    stage.seal();
    EXPECT_TRUE(outcomes().empty());
    reply.pick(0, on_the_cube);
    reply.pick(0, {});
    ASSERT_EQ(outcomes(), std::vector{PickOutcome::Hit});
    EXPECT_EQ(picks[0].object, cube);
    EXPECT_EQ(picks[0].user_data, 77U);
    EXPECT_EQ(picks[0].frame, 1U);
    EXPECT_LT(glm::distance(picks[0].position, glm::dvec3{5, 5, -10}), 1e-5);
    EXPECT_TRUE(outcomes().empty());
}

TEST_F(Picking, SaysSoIfTheObjectDiedEvenAfterTheAnswerCame) {
    ask().reply().pick(0, on_the_cube);
    stage.seal();
    ok(stage.scene.destroy(cube));
    stage.add_cube({5, 5, -10.5});
    ASSERT_EQ(outcomes(), std::vector{PickOutcome::ObjectGone});
    EXPECT_EQ(picks[0].object, cube);
}

TEST_F(Picking, EndsOnceAsCancelledIfTheDeviceDies) {
    const Reply reply = ask().reply();
    reply.device_lost();
    EXPECT_EQ(outcomes(), std::vector{PickOutcome::Cancelled});
    reply.pick(0, on_the_cube);
    EXPECT_TRUE(stage.seal().picks().empty());
    EXPECT_TRUE(outcomes().empty());
}

TEST_F(Picking, IsCancelledWithItsSceneOrItsCamera) {
    const Reply first = ask().reply();
    ok(stage.scene.destroy(stage.camera));
    first.pick(0, on_the_cube);
    EXPECT_EQ(outcomes(), std::vector{PickOutcome::Cancelled});

    stage.camera = ok(stage.scene.add_camera({}));
    ask().reply().pick(0, on_the_cube);
    ok(stage.scene.clear());
    ASSERT_EQ(outcomes(), std::vector{PickOutcome::Cancelled});
    EXPECT_FALSE(picks[0].object);
}

TEST_F(Picking, RidesWithTheNextFrameIfItsOwnIsDropped) {
    ask();
    const Snapshot next = stage.seal();
    ASSERT_EQ(next.picks().size(), 1U);
    next.reply().pick(0, {});
    EXPECT_EQ(outcomes(), std::vector{PickOutcome::Miss});
}

TEST_F(Picking, IsCancelledInTheEndIfNoFrameIsEverDrawn) {
    ask();
    for (int i = 0; i < 300; ++i) {
        stage.seal();
    }
    EXPECT_EQ(outcomes(), std::vector{PickOutcome::Cancelled});
}

TEST_F(Picking, AnOlderAnswerNeverReplacesANewerOne) {
    const std::array frames{ask(), ask()};
    frames[1].reply().pick(0, {});
    frames[1].reply().figures(0, {.triangles = 2});
    EXPECT_EQ(outcomes(), std::vector{PickOutcome::Miss});
    frames[0].reply().pick(0, on_the_cube);
    frames[0].reply().figures(0, {.triangles = 1});
    EXPECT_EQ(outcomes(), std::vector{PickOutcome::Superseded});
    EXPECT_EQ(stage.preparer.device_figures(stage.camera)->latest.triangles, 2U);
    EXPECT_EQ(stage.preparer.device_figures(stage.camera)->total.triangles, 3U);
}

TEST_F(Picking, RefusesAPixelOutsideTheView) {
    EXPECT_TRUE(fails(stage.preparer.request_pick(stage.scene, stage.camera, {2, 0}),
                      ErrorCode::OutOfRange, "2,0"));
    EXPECT_TRUE(fails(stage.preparer.request_pick(stage.scene, {cube}, {0, 0}),
                      ErrorCode::StaleHandle, "camera"));
}

} // namespace
} // namespace stillframe::test
