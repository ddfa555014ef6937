#include "support/dice.hpp"
#include "support/stage.hpp"
#include "support/thread_executor.hpp"

namespace stillframe::test {
namespace {

/// Gives each task a thread, but calls `before` first with how many tasks it has seen in all. That
/// may refuse the task, or throw.
class FaultyExecutor final : public Executor {
public:
    std::function<bool(std::size_t)> before;

    [[nodiscard]] std::size_t concurrency() const override { return 4; }
    void run(std::size_t count, Task task) override {
        std::vector<std::jthread> threads;
        for (std::size_t index = 0; index < count; ++index) {
            if (before(seen_++)) {
                threads.emplace_back(task, index);
            }
        }
    }

private:
    std::size_t seen_ = 0;
};

class BusyScene : public testing::Test {
protected:
    BusyScene() {
        Dice dice(4);
        stage.add_sun({1, -2, 0});
        const std::array figures{figure_model(5, 2), figure_model(20, 3)};
        for (int i = 0; i < 900; ++i) {
            ObjectDesc desc = stage.cube_at(dice.within(30), Mobility(dice.below(2)));
            desc.appearance = i % 3 == 0 ? Appearance{figures[dice.below(2)]} : desc.appearance;
            const ObjectId id = ok(stage.scene.create(desc));
            ok(i % 3 == 0 ? stage.scene.set_animation(id, {{1, dice.between(0, 1)}}) : Result<>{});
        }
        serial = contents_of(stage.seal());
    }

    /// On a preparer of its own, whose storage cannot hold an earlier frame's right answers.
    Result<Snapshot> prepare_on(Executor& executor, const FrameRequest& request = {}) {
        return Preparer({.executor = &executor, .min_task_nanoseconds = 1})
            .prepare(stage.scene, request);
    }

    /// Own instances, shared blocks, culling and poses.
    static constexpr std::size_t batches_in_a_frame = 4;
    static constexpr std::size_t tasks_in_a_frame = 4 * batches_in_a_frame;
    Stage stage;
    FrameContents serial;
};

TEST(PrefixSums, GiveEachPaletteItsStartAndAreChecked) {
    Stage stage;
    for (const std::uint32_t joints : {2U, 3U, 1U}) {
        ok(stage.scene.spawn(figure_model(joints), {{0, 0, -5}}));
        stage.add_cube({0, 0, -5});
    }
    const Snapshot frame = stage.seal();
    EXPECT_TRUE(std::ranges::equal(frame.palette_table(), std::array{0U, 2U, 5U}, {},
                                   &Palette::first_joint));
    EXPECT_EQ(frame.palettes().size(), 6U);

    std::vector<ObjectId> crowd(1 << 16);
    ok(stage.scene.create(std::vector(crowd.size(), ObjectDesc{{figure_model(1 << 16)}}), crowd));
    EXPECT_TRUE(fails(stage.preparer.prepare(stage.scene), ErrorCode::LimitExceeded, "joints"));
}

TEST_F(BusyScene, IsSealedTheSameByAnyNumberOfWorkers) {
    for (const std::size_t threads : {0U, 1U, 3U, 40U}) {
        ThreadPerJob pool(threads);
        const Snapshot frame = ok(prepare_on(pool.executor));
        EXPECT_EQ(frame.figures().tasks, threads == 0 ? 0 : batches_in_a_frame * (threads + 1));
        EXPECT_TRUE(have_same(contents_of(frame), serial));
    }
}

TEST_F(BusyScene, IsRedoneSeriallyAfterARejectionOrAnExceptionAtAnyTask) {
    for (std::size_t fault = 0; fault < 2 * tasks_in_a_frame; ++fault) {
        const bool throws = fault % 2 == 1;
        FaultyExecutor executor;
        executor.before = [&](std::size_t seen) {
            return seen != fault / 2 || (throws ? throw std::runtime_error("no thread") : false);
        };
        const Snapshot frame = ok(prepare_on(executor));
        EXPECT_EQ(frame.figures().fallbacks.rejected, throws ? 0U : 1U);
        EXPECT_EQ(frame.figures().fallbacks.exceptions, throws ? 1U : 0U);
        EXPECT_EQ(frame.figures().evaluated_characters,
                  stage.seal().figures().evaluated_characters);
        EXPECT_TRUE(have_same(contents_of(frame), serial));
    }
}

TEST_F(BusyScene, IsDroppedAfterACancellationAtAnyTaskAndTheNextFrameIsWhole) {
    for (std::size_t fault = 0; fault < tasks_in_a_frame; ++fault) {
        std::stop_source stop;
        FaultyExecutor executor;
        executor.before = [&](std::size_t seen) { return seen != fault || stop.request_stop(); };
        Preparer preparer({.executor = &executor, .min_task_nanoseconds = 1});
        EXPECT_TRUE(
            fails(preparer.prepare(stage.scene, {.stop = stop.get_token()}), ErrorCode::Cancelled));
        EXPECT_TRUE(contents_of(ok(preparer.prepare(stage.scene))) == serial);
    }
}

TEST_F(BusyScene, RefusesEveryEditWhileItIsBeingRead) {
    Scene& scene = stage.scene;
    FaultyExecutor executor;
    std::size_t refusals = 0;
    executor.before = [&](std::size_t) {
        const auto to_void = [](const auto& result) { return result.map([](const auto&) {}); };
        for (const Result<>& edit :
             {scene.clear(), scene.destroy(stage.camera), scene.set_transform(stage.camera, {}),
              scene.begin_step(), scene.set_parameter(stage.white, "metallic", 1.0F),
              scene.replace_mesh(stage.cube, cube_mesh()), scene.set_sky({}),
              scene.set_camera(stage.camera, {}), to_void(scene.create({})),
              to_void(scene.add_light({})), to_void(stage.preparer.prepare(scene))}) {
            refusals += fails(edit, ErrorCode::SceneBeingRead) ? 1 : 0;
        }
        return true;
    };
    EXPECT_TRUE(contents_of(ok(prepare_on(executor))) == serial);
    EXPECT_EQ(refusals, 11 * tasks_in_a_frame);
    ok(scene.begin_step());
}

TEST_F(BusyScene, IsTooSmallToBeWorthWorkersByDefault) {
    ThreadPerJob pool(3);
    stage.preparer.set_settings({.executor = &pool.executor});
    EXPECT_EQ(stage.seal().figures().tasks, 0U);
}

TEST(ParallelMoves, ReachTheObjectsThatAreMoreThanAWriteToo) {
    Stage stage;
    std::vector<ObjectId> ids(20'000);
    ok(stage.scene.create(std::vector(ids.size(), stage.cube_at({0, 0, 10})), ids));
    const std::array special{ids[7], ids[9'000], ids.back()};
    ok(stage.scene.set_mobility(special[0], Mobility::Still));
    ok(stage.scene.set_parent(special[2], special[1]));

    ThreadPerJob pool(1);
    double z = -10;
    for (Executor* executor : std::array<Executor*, 2>{&pool.executor, nullptr}) {
        z *= 2;
        ok(stage.scene.set_transforms(ids, std::vector(ids.size(), Transform{{0, 0, z}}),
                                      executor));
        const Snapshot frame = stage.seal();
        EXPECT_EQ(frame.figures().draw_entries, ids.size());
        EXPECT_EQ(entry_of(frame, special[0])->position.z, z);
        EXPECT_EQ(entry_of(frame, special[1])->position.z, z);
        EXPECT_EQ(entry_of(frame, special[2])->position.z, 2 * z);
    }
}

TEST(ParallelMoves, AreAllMadeOrAllRefusedWhateverTheExecutorDoes) {
    Stage stage;
    std::vector<ObjectId> ids(40'000);
    ok(stage.scene.create(std::vector(ids.size(), stage.cube_at({})), ids));
    std::vector<Transform> transforms(ids.size());
    for (std::size_t fault = 0; fault <= 8; ++fault) {
        FaultyExecutor executor;
        executor.before = [&](std::size_t seen) { return seen != fault; };
        std::ranges::fill(transforms, Transform{.position = {0, 0, -10.0 - double(fault)}});
        transforms.back().scale.x = NAN;
        FaultyExecutor twin = executor;
        EXPECT_TRUE(
            fails(stage.scene.set_transforms(ids, transforms, &twin), ErrorCode::NotFinite));
        EXPECT_NE(ok(stage.scene.transform(ids[0])).position, transforms[0].position);

        transforms.back().scale.x = 1;
        ok(stage.scene.set_transforms(ids, transforms, &executor));
        for (std::size_t i = 0; i < ids.size(); i += 3333) {
            EXPECT_EQ(ok(stage.scene.transform(ids[i])).position, transforms[i].position);
        }
    }
}

} // namespace
} // namespace stillframe::test
