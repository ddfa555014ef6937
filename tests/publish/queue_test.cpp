#include "publish/stage.hpp"
#include "support/allocations.hpp"

#include <array>
#include <future>
#include <latch>
#include <thread>

namespace stillframe::test {
namespace {

class QueuedFrames : public StageTest {
protected:
    static void finish(Queue& queue) {
        queue.close();
        while (queue.publish_next()) {
        }
    }

    /// Returns once the producer holds a frame that the full queue has no room for.
    std::future<Result<Pushed>> push_and_block(Queue& queue) {
        const long before = payloads_alive();
        auto pushed = std::async(std::launch::async, [this, &queue] { return push(queue); });
        while (payloads_alive() == before) {
            std::this_thread::yield();
        }
        return pushed;
    }
};

TEST_F(QueuedFrames, AnOlderSequenceMayWaitAndIsStillPublished) {
    Queue queue(publisher, {.capacity = 3});
    for (int frame = 0; frame < 3; ++frame) {
        EXPECT_EQ(ok(push(queue)), Pushed::Queued);
    }
    finish(queue);
    EXPECT_EQ(picture.frames, (Numbers{1, 2, 3}));
    EXPECT_EQ(payloads_alive(), 0);
}

TEST_F(QueuedFrames, AProducerThatThrowsEndsTheThreadAndLosesNoEvent) {
    Numbers reported;
    const auto report = [&](const Outcome& outcome) { reported.push_back(outcome.frame.sequence); };
    const auto produce = [&](int frames) {
        Queue queue(publisher);
        const std::jthread thread(
            [&](const std::stop_token& stop) { queue.publish_all(stop, report); });
        for (int frame = 1; frame <= frames; ++frame) {
            play(frame);
            ok(push(queue));
        }
        play(99);
        throw std::runtime_error("the game failed");
    };
    EXPECT_THROW(produce(3), std::runtime_error);
    EXPECT_EQ(reported, (Numbers{1, 2, 3}));
    EXPECT_EQ(values(heard), (Numbers{1, 2, 3, 99}));
}

TEST_F(QueuedFrames, AStopThatComesBeforePublishingStartsStillDeliversAll) {
    Queue queue(publisher);
    ok(push(queue));
    play(1);
    std::stop_source stop;
    stop.request_stop();
    queue.publish_all(stop.get_token(), [](const Outcome&) {});
    EXPECT_EQ(picture.frames, Numbers{1});
    EXPECT_EQ(values(heard), Numbers{1});
}

TEST_F(QueuedFrames, AReportThatThrowsReleasesTheProducerAndLosesNoEvent) {
    Queue queue(publisher);
    play(1);
    ok(push(queue));
    play(2);
    auto producer = std::async(std::launch::async, [&] {
        while (push(queue)) {
        }
    });
    const auto report = [](const Outcome&) { throw std::runtime_error("the log is full"); };
    EXPECT_THROW(queue.publish_all({}, report), std::runtime_error);
    producer.get();
    EXPECT_EQ(values(heard), (Numbers{1, 2}));
}

TEST_F(QueuedFrames, ReplacingKeepsTheNewest) {
    Queue queue(publisher, {.capacity = 2, .policy = QueuePolicy::Replace});
    ok(push(queue));
    ok(push(queue));
    EXPECT_EQ(ok(push(queue)), Pushed::Replaced);
    EXPECT_EQ(payloads_alive(), 2);
    finish(queue);
    EXPECT_EQ(picture.frames, (Numbers{2, 3}));
    EXPECT_EQ(publisher.figures().replaced, 1U);
}

TEST_F(QueuedFrames, DroppingKeepsTheOldestAndADroppedFrameCannotComeBack) {
    Queue queue(publisher, {.policy = QueuePolicy::Drop});
    ok(push(queue));
    const Snapshot dropped = seal();
    EXPECT_EQ(ok(queue.push(dropped, payload, sounds.mark())), Pushed::Dropped);
    EXPECT_TRUE(queue.publish_next()->completed());
    EXPECT_TRUE(fails(queue.push(dropped, payload, sounds.mark()), ErrorCode::StaleFrame));
    EXPECT_EQ(picture.frames, Numbers{1});
    EXPECT_EQ(publisher.figures().dropped, 1U);
}

TEST_F(QueuedFrames, ASequenceThatGoesBackOrAnotherProducerIsRefused) {
    Queue queue(publisher, {.capacity = 4});
    const Snapshot first = seal();
    ok(push(queue));
    EXPECT_TRUE(fails(queue.push(first, {}, sounds.mark()), ErrorCode::StaleFrame, "in order"));
    EXPECT_TRUE(fails(queue.push(ok(Preparer().prepare(scene)), {}, sounds.mark()),
                      ErrorCode::StaleFrame, "another producer"));
    EXPECT_EQ(queue.waiting(), 1U);
}

TEST_F(QueuedFrames, ACancelledFrameOrAnOlderScenesIsNotSubmitted) {
    Queue queue(publisher, {.capacity = 3});
    for (int frame = 0; frame < 3; ++frame) {
        ok(push(queue));
    }
    publisher.cancel({preparer.id(), 2, scene.generation()});
    EXPECT_TRUE(queue.publish_next()->completed());
    EXPECT_EQ(queue.publish_next()->error->code, ErrorCode::Cancelled);
    ok(scene.clear());
    publisher.set_scene(scene.generation());
    EXPECT_EQ(queue.publish_next()->error->code, ErrorCode::StaleFrame);
    EXPECT_EQ(picture.frames, Numbers{1});
}

TEST_F(QueuedFrames, CapacityOneMeansThreePayloadsAndAProducerThatWaits) {
    std::latch consuming(1);
    std::latch may_finish(1);
    picture.on_consume = [&](const Snapshot& frame) {
        if (frame.id().sequence == 1) {
            consuming.count_down();
            may_finish.wait();
        }
        return Result<>();
    };
    Queue queue(publisher);
    std::jthread consumer([&] {
        while (queue.publish_next()) {
        }
    });
    ok(push(queue));
    consuming.wait();
    ok(push(queue));
    auto third = push_and_block(queue);
    EXPECT_EQ(payloads_alive(), 3);
    EXPECT_EQ(queue.waiting(), 1U);

    may_finish.count_down();
    EXPECT_EQ(ok(third.get()), Pushed::Queued);
    queue.close();
    consumer.join();
    EXPECT_EQ(picture.frames, (Numbers{1, 2, 3}));
}

TEST_F(QueuedFrames, AChangeOfPolicyReachesEvenAWaitingProducer) {
    Queue queue(publisher);
    ok(push(queue));
    auto blocked = push_and_block(queue);
    queue.set_policy(QueuePolicy::Replace);
    EXPECT_EQ(ok(blocked.get()), Pushed::Replaced);
    queue.set_policy(QueuePolicy::Drop);
    EXPECT_EQ(ok(push(queue)), Pushed::Dropped);
    finish(queue);
    EXPECT_EQ(picture.frames, Numbers{2});
}

TEST_F(QueuedFrames, ClosingWakesAWaitingProducer) {
    Queue queue(publisher);
    ok(push(queue));
    auto blocked = push_and_block(queue);
    queue.close();
    EXPECT_TRUE(fails(blocked.get(), ErrorCode::QueueClosed));
    finish(queue);
    EXPECT_EQ(picture.frames, Numbers{1});
}

TEST_F(QueuedFrames, AbortingWakesAWaitingProducerAndReleasesEverything) {
    Queue queue(publisher);
    ok(push(queue));
    auto blocked = push_and_block(queue);
    std::ignore = queue.abort();
    EXPECT_TRUE(fails(blocked.get(), ErrorCode::QueueClosed));
    EXPECT_EQ(payloads_alive(), 0);
    EXPECT_EQ(publisher.figures().cancelled, 1U);
}

TEST_F(QueuedFrames, EitherShutdownWakesAWaitingConsumer) {
    for (const bool abort : {false, true}) {
        Queue queue(publisher);
        auto next = std::async(std::launch::async, [&] { return queue.publish_next(); });
        if (abort) {
            std::ignore = queue.abort();
        } else {
            queue.close();
        }
        EXPECT_FALSE(next.get());
    }
}

TEST_F(QueuedFrames, AnAbortStopsTheFrameInProgress) {
    Queue queue(publisher);
    Numbers returned;
    picture.on_consume = [&](const Snapshot& /*frame*/) {
        returned = values(std::get<0>(queue.abort()));
        return Result<>();
    };
    play(1);
    ok(push(queue));
    const Outcome outcome = *queue.publish_next();
    EXPECT_EQ(outcome.error->code, ErrorCode::QueueClosed);
    EXPECT_EQ(outcome.consumers_run, 1U);
    EXPECT_EQ(returned, Numbers{1});
}

TEST_F(QueuedFrames, ASteadyFrameAllocatesNothing) {
    Queue queue(publisher, {.policy = QueuePolicy::Replace});
    picture.frames.reserve(100);
    heard.reserve(100);
    MemoryMeter meter;
    for (int round = 0; round < 20; ++round) {
        const std::array frames{seal(), seal(), seal()};
        const std::size_t allocations = allocations_during([&] {
            play(1);
            ok(queue.push(frames[0], payload, sounds.mark()));
            ok(queue.push(frames[1], payload, sounds.mark()));
            queue.measure(meter);
            meter.sample(0, 0);
            EXPECT_TRUE(queue.publish_next()->completed());
            EXPECT_TRUE(publish(frames[2]).completed());
        });
        EXPECT_EQ(allocations == 0, round > 0);
    }
}

} // namespace
} // namespace stillframe::test
