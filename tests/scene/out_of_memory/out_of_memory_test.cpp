// Each allocation of each call is failed in turn, on a scene that is built anew every time.

#include "scene/out_of_memory/calls.hpp"
#include "scene/out_of_memory/failing_new.hpp"

namespace stillframe::test {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
void PrintTo(const Call& call, std::ostream* out) {
    *out << call.name;
}

namespace {

testing::AssertionResult look_alike(const Observations& found, const Observations& wanted) {
    if (found == wanted) {
        return testing::AssertionSuccess();
    }
    std::vector<std::pair<std::string, std::uint64_t>> differences;
    std::ranges::set_symmetric_difference(found, wanted, std::back_inserter(differences));
    testing::AssertionResult failure = testing::AssertionFailure() << "among what differs:";
    for (std::size_t i = 0; i < std::min<std::size_t>(differences.size(), 10); ++i) {
        failure << "\n  " << differences[i].first;
    }
    return failure;
}

class RunningOutOfMemory : public testing::TestWithParam<Call> {
protected:
    /// What twins that never ran short look like.
    void observe_controls(bool shown) {
        Village untouched(shown);
        GetParam().set_up(untouched);
        before_ = untouched.observe();

        Village edited(shown);
        held_ = shown ? Village::observe(*edited.held) : Observations{};
        ok(GetParam().set_up(edited)());
        after_ = edited.observe();
    }

    /// Sets `failed` if the call made that many allocations, and so met the failure.
    void fail_one(bool shown, std::size_t allowed, bool keep_failing, bool& failed) const {
        Village village(shown);
        const Attempt attempt = GetParam().set_up(village);
        Result<> result;
        ASSERT_NO_THROW({
            FailingNew failing(allowed, keep_failing);
            result = attempt();
            failed = failing.has_failed();
        });
        if (!result) {
            ASSERT_TRUE(fails(result, ErrorCode::OutOfMemory));
            // A frame might mend what the failure left behind, so half the retries come before one.
            if (keep_failing == (allowed % 2 == 0)) {
                ASSERT_TRUE(look_alike(village.observe(), before_)) << "the failure changed it";
            }
            result = attempt();
            ASSERT_TRUE(result) << "the second try failed: " << result.error().message;
        }
        ASSERT_TRUE(look_alike(village.observe(), after_)) << "after the call succeeded";
        if (shown) {
            ASSERT_TRUE(look_alike(Village::observe(*village.held), held_)) << "an earlier frame";
        }
        expect_to_be_taken_down(village);
    }

private:
    /// This finds what a failure left half made, where no getter looks.
    static void expect_to_be_taken_down(Village& village) {
        for (const ObjectId id : village.objects) {
            ok(village.scene.contains(id) ? village.scene.destroy(id) : Result<>{});
        }
        const Snapshot last = village.seal({.whole_scene = true});
        EXPECT_LE(last.figures().source_objects, village.scene.object_count());
        for (const Entry& entry : entries_in(last, last.views().back())) {
            ASSERT_TRUE(village.scene.contains(entry.instance.object));
        }
    }

    Observations before_;
    Observations after_;
    Observations held_;
};

TEST_P(RunningOutOfMemory, IsAnErrorThatChangesNothingAndTheCallThenWorks) {
    for (const bool shown : {false, true}) {
        observe_controls(shown);
        bool failed = true;
        for (std::size_t allowed = 0; failed; ++allowed) {
            for (const bool keep_failing : {false, true}) {
                SCOPED_TRACE(testing::Message()
                             << "allocation " << allowed << (keep_failing ? " and all later" : "")
                             << (shown ? ", after a frame" : ", before any frame"));
                ASSERT_NO_FATAL_FAILURE(fail_one(shown, allowed, keep_failing, failed));
                if (!failed) {
                    break;
                }
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(In, RunningOutOfMemory, testing::ValuesIn(every_call()),
                         testing::PrintToStringParamName());

TEST(FailingAllocations, ReachTheLibraryAndWhatIsObservedTellsEditsApart) {
    Village village(false);
    const Observations before = village.observe();
    EXPECT_TRUE(look_alike(Village(true).observe(), before));
    ok(village.scene.set_animation(village.walker, {{0, 0.34}}));
    EXPECT_FALSE(look_alike(village.observe(), before));

    const auto make_a_scene = [] {
        FailingNew failing(0, false);
        return Scene{};
    };
    EXPECT_THROW(make_a_scene(), std::bad_alloc);
}

} // namespace
} // namespace stillframe::test
