#include "publish/stage.hpp"

namespace stillframe::test {
namespace {

using Events = StageTest;

TEST_F(Events, AFrameBringsOnlyThosePostedBeforeIt) {
    Queue queue(publisher);
    play(10);
    play(20);
    ok(push(queue));
    play(30);
    EXPECT_TRUE(queue.publish_next()->completed());
    EXPECT_EQ(values(heard), (Numbers{10, 20}));
    EXPECT_EQ(heard[1].sequence, 2U);
    EXPECT_EQ(sounds.backlog_size(), 1U);
}

TEST_F(Events, ThoseOfAReplacedOrDroppedFrameRideWithTheNext) {
    for (const QueuePolicy policy : {QueuePolicy::Replace, QueuePolicy::Drop}) {
        heard.clear();
        Queue queue(publisher, {.policy = policy});
        for (std::uint64_t sound = 1; sound <= 4; ++sound) {
            play(sound);
            ok(push(queue));
            if (sound >= 3) {
                EXPECT_TRUE(queue.publish_next()->completed());
            }
        }
        EXPECT_EQ(values(heard), (Numbers{1, 2, 3, 4}));
    }
}

TEST_F(Events, ThoseOfACancelledOrFailedFrameRideWithTheNext) {
    play(1);
    const Snapshot cancelled = seal();
    publisher.cancel(cancelled.id());
    EXPECT_EQ(publish(cancelled).end, FrameEnd::Cancelled);

    play(2);
    picture.on_consume = [](const Snapshot&) { return failure(); };
    EXPECT_EQ(publish(seal()).end, FrameEnd::Failed);
    EXPECT_TRUE(heard.empty());

    picture.on_consume = {};
    EXPECT_TRUE(publish(seal()).completed());
    EXPECT_EQ(values(heard), (Numbers{1, 2}));
}

TEST_F(Events, ThoseOfASceneThatWentArriveWithItsGeneration) {
    const SceneGeneration old = scene.generation();
    Queue queue(publisher, {.capacity = 2});
    play(1);
    ok(push(queue));
    ok(scene.clear());
    play(2);
    ok(push(queue));

    EXPECT_EQ(queue.publish_next()->end, FrameEnd::Cancelled);
    EXPECT_TRUE(queue.publish_next()->completed());
    ASSERT_EQ(values(heard), (Numbers{1, 2}));
    EXPECT_EQ(heard[0].scene, old);
    EXPECT_EQ(heard[1].scene, scene.generation());
}

TEST_F(Events, OneWhoseHandlerFailedIsNotReplayedAndTheRestWait) {
    on_sound = [](std::uint64_t sound) { return sound == 2 ? failure() : Result<>(); };
    play(1);
    play(2);
    play(3);
    EXPECT_EQ(publish(seal()).end, FrameEnd::Failed);
    EXPECT_EQ(values(heard), (Numbers{1, 2}));
    EXPECT_TRUE(publish(seal()).completed());
    EXPECT_EQ(values(heard), (Numbers{1, 2, 3}));
}

TEST_F(Events, ClosingDeliversTheWholeBacklogAndReportsAFailure) {
    on_sound = [](std::uint64_t sound) { return sound == 2 ? failure() : Result<>(); };
    Queue queue(publisher);
    play(1);
    ok(push(queue));
    play(2);
    play(3);
    queue.close();

    EXPECT_TRUE(queue.publish_next()->completed());
    EXPECT_EQ(queue.publish_next()->end, FrameEnd::Failed);
    EXPECT_FALSE(queue.publish_next());
    EXPECT_EQ(values(heard), (Numbers{1, 2, 3}));
    EXPECT_TRUE(fails(sounds.post(scene.generation(), 4), ErrorCode::QueueClosed));
}

TEST_F(Events, EveryOneWhoseHandlerFailsIsNamed) {
    on_sound = [](std::uint64_t sound) { return sound == 30 ? Result<>() : failure(); };
    for (const std::uint64_t sound : {10, 20, 30, 40}) {
        play(sound);
    }
    EXPECT_EQ(publish(seal()).error->message, "event 1: injected");
    EXPECT_TRUE(
        fails(publisher.close(), ErrorCode::DeviceFailure, "event 2: injected; event 4: injected"));
}

TEST_F(Events, ClosingAPublisherWithNoQueueDeliversTheBacklogToo) {
    play(1);
    ok(publisher.close());
    EXPECT_EQ(values(heard), Numbers{1});
    EXPECT_EQ(publish(seal()).error->code, ErrorCode::QueueClosed);
}

TEST_F(Events, AbortingReturnsTheBacklog) {
    Queue queue(publisher);
    play(1);
    ok(push(queue));
    play(2);
    const auto [backlog] = queue.abort();
    EXPECT_EQ(values(backlog), (Numbers{1, 2}));
    EXPECT_FALSE(queue.publish_next());
    EXPECT_TRUE(heard.empty());
    EXPECT_TRUE(fails(sounds.post(scene.generation(), 3), ErrorCode::QueueClosed));
}

TEST_F(Events, AFullBacklogRefusesTheProducerAndLeavesItTheEvent) {
    using Save = std::unique_ptr<int>;
    OrderedEvents<Save> saves([](const Event<Save>&) { return Result<>(); }, 1);
    Publisher saver(preparer.id(), saves);
    ok(saves.post(scene.generation(), std::make_unique<int>(1)));

    Save second = std::make_unique<int>(2);
    const auto post_second = [&] { return saves.post(scene.generation(), std::move(second)); };
    EXPECT_TRUE(fails(post_second(), ErrorCode::BacklogFull));
    EXPECT_TRUE(second);
    EXPECT_TRUE(saver.publish(seal(), saves.mark()).completed());
    EXPECT_EQ(ok(post_second()), 2U);
}

} // namespace
} // namespace stillframe::test
