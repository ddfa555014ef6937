#include "viewer/loading.hpp"

#include "support/results.hpp"

#include <latch>
#include <thread>

namespace stillframe::app {
namespace {

Result<SubjectRef> room_called(std::string name) {
    auto room = std::make_unique<Subject>();
    room->name = std::move(name);
    return room;
}

Result<SubjectRef> outcome_of(Loading& loading) {
    for (;;) {
        if (auto loaded = loading.poll()) {
            return *std::move(loaded);
        }
        std::this_thread::yield();
    }
}

TEST(LoadingSubjects, PollingNeverWaitsAndOnlyTheLatestRequestCounts) {
    std::latch may_finish(1);
    Loading loading;
    loading.request("slow", [&] {
        may_finish.wait();
        return room_called("slow");
    });
    EXPECT_FALSE(loading.poll());
    loading.request("second", [] { return room_called("second"); });
    loading.request("third", [] { return room_called("third"); });
    EXPECT_FALSE(loading.poll());
    EXPECT_EQ(loading.name(), "third");

    may_finish.count_down();
    EXPECT_EQ(test::ok(outcome_of(loading))->name, "third");
    EXPECT_EQ(loading.name(), "");
    EXPECT_FALSE(loading.poll());
}

TEST(LoadingSubjects, AFailureNamesTheFile) {
    Loading loading;
    loading.request("absent", [] { return open_file({.file = "absent.glb"}); });
    EXPECT_TRUE(test::fails(outcome_of(loading), ErrorCode::Io, "absent.glb"));
}

} // namespace
} // namespace stillframe::app
