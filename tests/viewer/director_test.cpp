#include "viewer/director.hpp"

#include "support/stage.hpp"

#include <set>

namespace stillframe::app {
namespace {

using test::ok;

class Directing : public testing::Test {
protected:
    Take shoot(double seconds = 0.1, const Gesture& gesture = {}) {
        return ok(director->shoot(gesture, seconds, {320, 200}));
    }
    std::set<ObjectId> objects_shown() {
        const Snapshot frame = shoot().frame;
        std::set<ObjectId> objects;
        for (const test::Entry& entry : test::entries_in(frame, frame.cameras()[0])) {
            objects.insert(entry.instance.object);
        }
        return objects;
    }

    void open_small_town() {
        director.emplace(ok(open_town({.blocks = 1, .walkers = 30})), preparer);
    }
    /// One cube is ahead of the camera, and one behind it.
    void open_room() {
        test::Stage stage;
        ahead = stage.add_cube({0, 0, -2});
        behind = stage.add_cube({0, 0, 1.2});
        ok(stage.scene.destroy(stage.camera));
        auto room = std::make_unique<Subject>();
        room->scene = std::move(stage.scene);
        room->clips = test::figure_desc().clips;
        director.emplace(std::move(room), preparer);
    }

    Preparer preparer;
    std::optional<Director> director;
    ObjectId ahead;
    ObjectId behind;
};

TEST_F(Directing, AFrozenViewShowsWhatWasKeptOrWhatWasCulledAndThawingRestoresAll) {
    open_room();
    const Snapshot before = shoot().frame;
    ASSERT_EQ(objects_shown(), std::set{ahead});

    director->direction.frozen = true;
    EXPECT_EQ(objects_shown(), std::set{ahead});
    EXPECT_EQ(shoot().frame.debug_lines().size(), 8U);
    director->direction.shows_culled = true;
    EXPECT_EQ(objects_shown(), std::set{behind});

    director->direction.frozen = false;
    EXPECT_EQ(shoot().frame.cameras()[0].view, before.cameras()[0].view);
    shoot(0, {.zoom = -15});
    EXPECT_EQ(objects_shown(), (std::set{ahead, behind}));
}

TEST_F(Directing, AClipLoopsWhilePlayingAndHoldsWhereItWasScrubbedTo) {
    open_room();
    director->direction.clip = 0;
    director->direction.time = 0.95;
    EXPECT_NEAR(shoot().frame.time(), 0.05, 1e-9);
    director->direction.playing = false;
    director->direction.time = 1.0;
    EXPECT_EQ(shoot().frame.time(), 1.0);
}

TEST_F(Directing, APickWhoseFrameIsLostIsAskedAgainAndAnsweredOnce) {
    open_room();
    director->pick({160, 100});
    EXPECT_EQ(shoot().frame.picks().size(), 1U);
    shoot();
    EXPECT_FALSE(director->take_answer());
    {
        const Snapshot frame = shoot().frame;
        ASSERT_EQ(frame.picks().size(), 1U);
        frame.reply().pick(0, {test::entry_of(frame, ahead)->index, 1.5F});
    }
    shoot();
    ASSERT_TRUE(director->take_answer());
    EXPECT_EQ(director->picked()->pick.object, ahead);
    EXPECT_FALSE(director->take_answer());
}

TEST_F(Directing, EveryFootstepIsGivenOnceAndNoneWhilePausedOrFrozen) {
    open_small_town();
    std::size_t steps = 0;
    for (int frame = 0; frame < 8; ++frame) {
        steps += shoot(0.125).footsteps.size();
    }
    Scene twin;
    const Town town = ok(Town::build(twin, {.blocks = 1, .walkers = 30}));
    EXPECT_EQ(steps, town.crowd().footsteps(0, 1).size());
    EXPECT_GT(steps, 20U);

    director->direction.playing = false;
    EXPECT_TRUE(shoot(1).footsteps.empty());
    director->direction.playing = director->direction.frozen = true;
    EXPECT_TRUE(shoot(1).footsteps.empty());
}

TEST_F(Directing, ACutTurnsAwayTheResultsThatWereOnTheirWay) {
    open_small_town();
    preparer.set_settings({.occlusion = OcclusionMode::Latent});
    Snapshot frame = shoot().frame;
    for (int tries = 0; tries < 8 && frame.occlusion_tests().empty(); ++tries) {
        frame = shoot().frame;
    }
    const std::vector<std::uint64_t> hidden(frame.occlusion_tests().size(), 0);
    ASSERT_FALSE(hidden.empty());

    director->direction.cut = true;
    shoot();
    frame.reply().occlusion(0, hidden);
    shoot();
    EXPECT_EQ(preparer.occlusion_counts().wrong_camera, hidden.size());
    EXPECT_EQ(preparer.occlusion_counts().applied_occluded, 0U);
}

} // namespace
} // namespace stillframe::app
