#include "feedback/revision_book.hpp"
#include "support/allocations.hpp"
#include "support/results.hpp"

#include <array>
#include <deque>
#include <vector>

namespace stillframe::test {
namespace {

class LateOcclusion : public testing::Test {
protected:
    using Outcome = OcclusionOutcome;
    static constexpr std::uint64_t camera = 1;
    static constexpr std::uint64_t mirror = 2;
    static constexpr std::uint64_t tower = 42;

    LateOcclusion() {
        book.views = {{camera, 1}, {mirror, 1}};
        book.objects = {{tower, 1}};
    }

    void at(std::uint64_t frame) { ok(gate.begin_frame(frame)); }
    OcclusionTicket ask(std::uint64_t object = tower) {
        return ok(gate.issue(camera, object, book));
    }
    Outcome answer(const OcclusionTicket& ticket, std::uint64_t samples = 0) {
        return gate.complete(ticket, samples, book);
    }
    bool hidden(std::uint64_t object = tower, std::uint64_t view = camera) {
        return gate.hidden({view, book.views.at(view)}, {object, book.objects.at(object)});
    }
    void hide(std::uint64_t object = tower) {
        answer(ask(object));
        answer(ask(object));
        ASSERT_TRUE(hidden(object));
    }

    RevisionBook book;
    OcclusionCoordinator gate;
};

TEST_F(LateOcclusion, ATicketNamesWhatWasAsked) {
    book.objects[tower] = 5;
    book.views[camera] = 9;
    at(120);
    const OcclusionTicket ticket = ask();
    EXPECT_EQ(ticket.frame(), 120U);
    EXPECT_EQ(ticket.view(), (Revised{camera, 9}));
    EXPECT_EQ(ticket.object(), (Revised{tower, 5}));
    EXPECT_EQ(ticket.slot_generation(), 1U);
}

TEST_F(LateOcclusion, ARebuiltTowerIsNotHiddenByItsOldSelf) {
    gate.set_limits({.zeros_to_hide = 1});
    at(120);
    const OcclusionTicket old = ask();
    book.objects[tower] = 2;
    at(121);
    const OcclusionTicket rebuilt = ask();
    at(123);
    EXPECT_EQ(answer(old, 0), Outcome::StaleObject);
    EXPECT_FALSE(hidden());
    EXPECT_EQ(answer(rebuilt, 18), Outcome::AppliedVisible);
    EXPECT_FALSE(hidden());
}

TEST_F(LateOcclusion, AStatueInADestroyedCratesPlaceIsDrawnThroughout) {
    constexpr std::uint64_t crate = 1ULL << 32U | 7U;
    constexpr std::uint64_t statue = 2ULL << 32U | 7U;
    book.objects[crate] = 1;
    at(100);
    hide(crate);
    const OcclusionTicket ticket = ask(crate);
    book.objects = {{statue, 1}};
    at(102);
    EXPECT_FALSE(hidden(statue));
    at(103);
    EXPECT_EQ(answer(ticket), Outcome::StaleObject);
    EXPECT_FALSE(hidden(statue));
    EXPECT_EQ(gate.counts().stale_object, 1U);
}

TEST_F(LateOcclusion, ACutShowsEverythingAtOnceWhateverIsStillOnItsWay) {
    gate.set_limits({.queries_per_frame = 400});
    std::vector<OcclusionTicket> on_their_way;
    for (std::uint64_t prop = 100; prop < 300; ++prop) {
        book.objects[prop] = 1;
        hide(prop);
        on_their_way.insert(on_their_way.end(), {ask(prop), ask(prop)});
    }
    ++book.views[camera];
    for (const OcclusionTicket& ticket : on_their_way) {
        EXPECT_EQ(answer(ticket), Outcome::WrongCamera);
        EXPECT_FALSE(hidden(ticket.object().id));
    }
    EXPECT_EQ(gate.counts().wrong_camera, 400U);
}

TEST_F(LateOcclusion, AResultOfFrameTenIsGoodInThirteenAndTooOldInFourteen) {
    at(10);
    const std::array tickets{ask(), ask(), ask()};
    at(13);
    EXPECT_EQ(answer(tickets[0]), Outcome::AppliedOccluded);
    EXPECT_EQ(answer(tickets[1]), Outcome::AppliedOccluded);
    EXPECT_TRUE(hidden());
    at(14);
    EXPECT_FALSE(hidden());
    EXPECT_EQ(answer(tickets[2]), Outcome::TooOld);
    EXPECT_FALSE(hidden());
    gate.set_limits({.window = 10});
    EXPECT_FALSE(hidden());
    EXPECT_TRUE(fails(gate.begin_frame(13), ErrorCode::StaleFrame));
}

TEST_F(LateOcclusion, AForeignBlankOrUsedTicketIsUnknown) {
    OcclusionCoordinator other;
    const OcclusionTicket ours = ask();
    EXPECT_EQ(answer(ok(other.issue(camera, tower, book))), Outcome::UnknownSlot);
    EXPECT_EQ(answer(OcclusionTicket()), Outcome::UnknownSlot);
    EXPECT_EQ(answer(ours), Outcome::AppliedOccluded);
    EXPECT_EQ(answer(ours), Outcome::UnknownSlot);
    EXPECT_FALSE(hidden());

    for (int reuse = 0; reuse < 100; ++reuse) {
        const OcclusionTicket next = ask();
        ASSERT_EQ(next.slot(), ours.slot());
        EXPECT_EQ(answer(ours), Outcome::UnknownSlot);
        EXPECT_EQ(answer(next, 1), Outcome::AppliedVisible);
    }
}

TEST_F(LateOcclusion, AFullPoolOverwritesItsOldestTicketAndTheGenerationRises) {
    gate = OcclusionCoordinator({.window = 1, .queries_per_frame = 1});
    const std::array tickets{ask(), ask(), ask()};
    EXPECT_EQ(tickets[2].slot(), tickets[0].slot());
    EXPECT_EQ(tickets[2].slot_generation(), 2U);
    EXPECT_EQ(answer(tickets[0]), Outcome::StaleSlot);
    EXPECT_EQ(gate.tickets_in_flight(), 2U);
    EXPECT_EQ(answer(tickets[2]), Outcome::AppliedOccluded);

    for (int more = 0; more < 500; ++more) {
        ask();
    }
    EXPECT_EQ(answer(tickets[1]), Outcome::StaleSlot);
}

TEST_F(LateOcclusion, AStaleHandleCannotIssueATicket) {
    EXPECT_TRUE(fails(gate.issue(camera, 999, book), ErrorCode::StaleHandle, "object"));
    EXPECT_TRUE(fails(gate.issue(999, tower, book), ErrorCode::StaleHandle, "view"));
    EXPECT_EQ(gate.counts().issued, 0U);
}

TEST_F(LateOcclusion, AnOlderResultNeverOverridesANewerOne) {
    const std::array zeros{ask(), ask()};
    at(1);
    answer(ask(), 5);
    answer(zeros[0]);
    answer(zeros[1]);
    EXPECT_FALSE(hidden());

    const OcclusionTicket seen = ask();
    at(2);
    hide();
    answer(seen, 5);
    EXPECT_TRUE(hidden());
}

TEST_F(LateOcclusion, OnlyAnUnbrokenRunOfValidZerosHides) {
    answer(ask());
    answer(ask(), 1);
    answer(ask());
    EXPECT_FALSE(hidden());
    ++book.objects[tower];
    answer(ask());
    EXPECT_FALSE(hidden());
    ++book.views[camera];
    answer(ask());
    EXPECT_FALSE(hidden());
    at(4);
    answer(ask());
    EXPECT_FALSE(hidden());
    answer(ask());
    EXPECT_TRUE(hidden());
    answer(ask(), 1);
    EXPECT_FALSE(hidden());
}

TEST_F(LateOcclusion, HistoryIsKeptForEachView) {
    hide();
    EXPECT_FALSE(hidden(tower, mirror));
    answer(ok(gate.issue(mirror, tower, book)), 9);
    EXPECT_TRUE(hidden());
}

TEST_F(LateOcclusion, NothingFromAReplacedSceneReachesTheSameNumbersInTheNewOne) {
    hide();
    const OcclusionTicket old = ask();
    gate.invalidate();
    EXPECT_FALSE(hidden());
    EXPECT_EQ(gate.tickets_in_flight(), 0U);

    const OcclusionTicket fresh = ask();
    EXPECT_GT(fresh.slot_generation(), old.slot_generation());
    EXPECT_EQ(answer(old), Outcome::UnknownSlot);
    EXPECT_EQ(answer(fresh), Outcome::AppliedOccluded);
    EXPECT_FALSE(hidden());
}

TEST_F(LateOcclusion, ADroppedFrameReturnsItsTickets) {
    const OcclusionTicket ticket = ask();
    gate.give_back(ticket);
    gate.give_back(ticket);
    EXPECT_EQ(gate.tickets_in_flight(), 0U);
    EXPECT_EQ(gate.counts().returned, 1U);
    EXPECT_EQ(answer(ticket), Outcome::UnknownSlot);
}

TEST_F(LateOcclusion, TicketsInFlightOutliveAChangeOfLimits) {
    const std::array tickets{ask(), ask()};
    gate.set_limits({.window = 0, .queries_per_frame = 0});
    ask();
    EXPECT_EQ(answer(tickets[0]), Outcome::AppliedOccluded);
    gate.set_limits({.window = 0xffffffff, .queries_per_frame = 0xffffffff});
    EXPECT_EQ(answer(tickets[1]), Outcome::AppliedOccluded);
}

TEST_F(LateOcclusion, APipelineAsDeepAsTheWindowHidesSteadilyAndRejectsNothing) {
    gate = OcclusionCoordinator({.queries_per_frame = 1});
    std::deque<OcclusionTicket> pipeline;
    for (std::uint64_t frame = 1; frame < 50; ++frame) {
        at(frame);
        pipeline.push_back(ask());
        if (pipeline.size() > 3) {
            EXPECT_EQ(answer(pipeline.front()), Outcome::AppliedOccluded);
            pipeline.pop_front();
        }
        EXPECT_EQ(hidden(), frame >= 5) << frame;
    }
}

TEST_F(LateOcclusion, EvidenceOutlastsASpikeFarAboveTheLimits) {
    gate = OcclusionCoordinator({.queries_per_frame = 1});
    for (std::uint64_t prop = 100; prop < 5100; ++prop) {
        book.objects[prop] = 1;
        hide(prop);
    }
    EXPECT_TRUE(hidden(100));
    at(6);
    hide();
    at(7);
    EXPECT_TRUE(hidden());
    EXPECT_FALSE(hidden(100));
}

TEST_F(LateOcclusion, FramesAllocateNothingThoughEveryObjectIsNew) {
    struct Everything : Revisions {
        std::optional<std::uint64_t> of_object(std::uint64_t /*id*/) const override { return 1; }
        std::optional<std::uint64_t> of_view(std::uint64_t /*id*/) const override { return 1; }
    } const everything;

    gate.set_limits({.zeros_to_hide = 1});
    std::uint64_t object = 0;
    std::uint64_t seen_hidden = 0;
    const auto run_frames = [&] {
        for (std::uint64_t frame = 1; frame <= 200; ++frame) {
            at(frame);
            for (int query = 0; query < 256; ++query) {
                gate.complete(ok(gate.issue(camera, ++object, everything)), 0, everything);
                seen_hidden += gate.hidden({camera, 1}, {object, 1}) ? 1 : 0;
            }
        }
    };
    EXPECT_EQ(allocations_during(run_frames), 0U);
    EXPECT_EQ(seen_hidden, object);
}

} // namespace
} // namespace stillframe::test
