#include "publish/stage.hpp"

#include <stillframe/publish/target.hpp>

#include <array>
#include <stdexcept>
#include <string>

namespace stillframe::test {
namespace {

class Publication : public StageTest {
protected:
    Outcome publish_to_three(const Snapshot& frame) { return three.publish(frame, {}, {}, {}); }
    [[nodiscard]] std::array<std::size_t, 3> runs() const {
        return {probes[0].frames.size(), probes[1].frames.size(), probes[2].frames.size()};
    }

    std::array<Probe, 3> probes;
    Publisher<Probe, Probe, Probe> three{preparer.id(), probes[0], probes[1], probes[2]};
};

/// The same test with the trouble at each consumer in turn.
class PublicationAt : public Publication, public testing::WithParamInterface<std::uint32_t> {
protected:
    [[nodiscard]] std::array<std::size_t, 3> up_to_the_troubled_one() const {
        return {1, GetParam() >= 1 ? 1U : 0U, GetParam() >= 2 ? 1U : 0U};
    }

    Probe& troubled = probes[GetParam()];
};
INSTANTIATE_TEST_SUITE_P(EachConsumer, PublicationAt, testing::Range(0U, 3U));

TEST_F(Publication, EveryPreflightComesFirstAndThenTheConsumersInOrder) {
    std::string order;
    const auto note = [&](int step) {
        return [&order, step](const Snapshot& /*frame*/) {
            order += static_cast<char>(step);
            return Result<>();
        };
    };
    for (int index = 0; index < 3; ++index) {
        probes[index].on_preflight = note('a' + index);
        probes[index].on_consume = note('A' + index);
    }
    const Outcome outcome = publish_to_three(seal());
    EXPECT_TRUE(outcome.completed());
    EXPECT_FALSE(outcome.error);
    EXPECT_EQ(outcome.consumers_run, 3U);
    EXPECT_EQ(order, "abcABC");
}

TEST_P(PublicationAt, OneFailedPreflightCancelsTheFrameForAllAndForGood) {
    troubled.on_preflight = [](const Snapshot&) { return failure(ErrorCode::Unsupported); };
    const Snapshot frame = seal();
    const Outcome outcome = publish_to_three(frame);
    EXPECT_EQ(outcome.end, FrameEnd::Cancelled);
    EXPECT_EQ(outcome.error->code, ErrorCode::Unsupported);
    EXPECT_EQ(outcome.consumer, GetParam());

    troubled.on_preflight = {};
    EXPECT_EQ(publish_to_three(frame).error->code, ErrorCode::StaleFrame);
    EXPECT_EQ(runs(), (std::array<std::size_t, 3>{}));
}

TEST_P(PublicationAt, AFailedConsumerEndsTheFrameWithNoUndoAndNoReplay) {
    troubled.on_consume = [](const Snapshot&) { return failure(); };
    const Snapshot frame = seal();
    const Outcome outcome = publish_to_three(frame);
    EXPECT_EQ(outcome.end, FrameEnd::Failed);
    EXPECT_EQ(outcome.error->message, "injected");
    EXPECT_EQ(outcome.consumer, GetParam());
    EXPECT_EQ(outcome.consumers_run, GetParam() + 1);

    troubled.on_consume = {};
    EXPECT_EQ(publish_to_three(frame).end, FrameEnd::Cancelled);
    EXPECT_EQ(runs(), up_to_the_troubled_one());
    EXPECT_TRUE(publish_to_three(seal()).completed());
}

TEST_P(PublicationAt, AnExceptionBecomesAnErrorAndTheNextFrameGoesOn) {
    const Probe::Hook thrower = [](const Snapshot&) -> Result<> { throw std::logic_error("oops"); };
    troubled.on_preflight = thrower;
    EXPECT_EQ(publish_to_three(seal()).end, FrameEnd::Cancelled);

    troubled = {.on_consume = thrower};
    const Outcome outcome = publish_to_three(seal());
    EXPECT_EQ(outcome.end, FrameEnd::Failed);
    EXPECT_EQ(outcome.error->code, ErrorCode::ConsumerFailed);
    EXPECT_EQ(outcome.error->message, "a consumer threw: oops");

    troubled = {};
    EXPECT_TRUE(publish_to_three(seal()).completed());
}

TEST_P(PublicationAt, ACancellationIsNoticedBeforeTheNextConsumerAndAfterTheLast) {
    troubled.on_consume = [&](const Snapshot& frame) {
        three.cancel(frame.id());
        return Result<>();
    };
    const Outcome outcome = publish_to_three(seal());
    EXPECT_EQ(outcome.end, FrameEnd::Cancelled);
    EXPECT_EQ(outcome.error->code, ErrorCode::Cancelled);
    EXPECT_EQ(runs(), up_to_the_troubled_one());
}

TEST_P(PublicationAt, ASceneReplacedDuringAPreflightReachesNoConsumer) {
    troubled.on_preflight = [&](const Snapshot& /*frame*/) {
        three.set_scene(SceneGeneration::fresh());
        return Result<>();
    };
    EXPECT_EQ(publish_to_three(seal()).error->code, ErrorCode::StaleFrame);
    EXPECT_EQ(runs(), (std::array<std::size_t, 3>{}));
}

TEST_F(Publication, AFrameIsClaimedOnceEvenFromInsideItsOwnConsumer) {
    picture.on_consume = [&](const Snapshot& frame) {
        EXPECT_EQ(publish(frame).end, FrameEnd::Cancelled);
        return Result<>();
    };
    const Snapshot frame = seal();
    EXPECT_TRUE(publish(frame).completed());
    EXPECT_EQ(publish(frame).error->code, ErrorCode::StaleFrame);
    EXPECT_EQ(picture.frames, Numbers{1});
}

TEST_F(Publication, OnlyTheProducersCurrentFrameIsEligible) {
    const std::array frames{seal(), seal(), seal()};
    publisher.set_current(frames[2].id());
    EXPECT_EQ(publish(frames[1]).error->code, ErrorCode::StaleFrame);
    EXPECT_TRUE(publish(frames[2]).completed());
    EXPECT_EQ(publish(frames[0]).error->code, ErrorCode::StaleFrame);
    EXPECT_EQ(picture.frames, Numbers{3});
}

TEST_F(Publication, AnotherProducersFrameIsRefusedAndUsesUpNoSequence) {
    const Snapshot foreign = ok(Preparer().prepare(scene));
    publisher.cancel(foreign.id());
    EXPECT_EQ(publish(foreign).error->code, ErrorCode::StaleFrame);
    EXPECT_TRUE(publish(seal()).completed());
}

TEST_F(Publication, AnEarlierSceneComesBackOnlyWhenTheHostSaysSo) {
    Scene menu;
    EXPECT_TRUE(publish(ok(preparer.prepare(menu))).completed());
    EXPECT_EQ(publish(seal()).error->code, ErrorCode::StaleFrame);
    publisher.set_scene(scene.generation());
    EXPECT_TRUE(publish(seal()).completed());
}

class Targets : public StageTest {
protected:
    struct Screen {
        using Payload = TargetBinding;
        [[nodiscard]] Result<std::shared_ptr<int>> preflight(const Snapshot& /*frame*/,
                                                             const Payload& bound) const {
            return window.hold(bound);
        }
        Result<> consume(const Snapshot& /*frame*/, const Payload& /*bound*/,
                         std::shared_ptr<int>& pixels) {
            drawn_into = *pixels;
            return {};
        }

        TargetSlot<int> window;
        int drawn_into = 0;
    };

    Outcome draw(const TargetBinding& bound) {
        return sound_first.publish(seal(), sounds.mark(), bound);
    }

    static constexpr Extent full_hd{1920, 1080};
    Screen screen;
    Publisher<Sounds, Screen> sound_first{preparer.id(), sounds, screen};
};

TEST_F(Targets, AReplacementOfTheSameSizeAndAddressCancelsBeforeAnySoundPlays) {
    const auto image = std::make_shared<int>(1);
    const TargetBinding bound = screen.window.replace(image, full_hd);
    screen.window.replace(image, full_hd);
    play(7);

    const Outcome outcome = draw(bound);
    EXPECT_EQ(outcome.end, FrameEnd::Cancelled);
    EXPECT_EQ(outcome.error->code, ErrorCode::StaleTarget);
    EXPECT_TRUE(heard.empty());
    EXPECT_EQ(screen.drawn_into, 0);

    EXPECT_TRUE(draw(screen.window.binding()).completed());
    EXPECT_EQ(values(heard), Numbers{7});
}

TEST_F(Targets, OneThatPassedIsHeldUntilConsumptionEnds) {
    auto image = std::make_shared<int>(1);
    const std::weak_ptr<int> old = image;
    const TargetBinding bound = screen.window.replace(std::move(image), full_hd);
    on_sound = [&](std::uint64_t /*sound*/) {
        screen.window.replace(std::make_shared<int>(2), full_hd);
        EXPECT_FALSE(old.expired());
        return Result<>();
    };
    play(7);
    EXPECT_TRUE(draw(bound).completed());
    EXPECT_EQ(screen.drawn_into, 1);
    EXPECT_TRUE(old.expired());
}

TEST_F(Targets, DrawingResumesAfterAWindowShrinksToNothing) {
    EXPECT_EQ(draw(screen.window.binding()).error->code, ErrorCode::StaleTarget);
    const TargetBinding bound = screen.window.replace(std::make_shared<int>(1), full_hd);
    for (const Extent size : {Extent{1280, 720}, Extent{1, 1}, Extent{0, 0}}) {
        const TargetBinding now = screen.window.replace(std::make_shared<int>(1), size);
        EXPECT_EQ(draw(bound).error->code, ErrorCode::StaleTarget);
        EXPECT_EQ(draw(now).completed(), size.width > 0);
    }
    EXPECT_TRUE(draw(screen.window.replace(std::make_shared<int>(1), full_hd)).completed());
}

static_assert(Consumer<Probe> && !BackloggedConsumer<Probe> && !Consumer<int>);
static_assert(BackloggedConsumer<OrderedEvents<std::unique_ptr<int>>>);

} // namespace
} // namespace stillframe::test
