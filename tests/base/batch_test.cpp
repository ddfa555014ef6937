#include "base/batch.hpp"

#include "support/thread_executor.hpp"

#include <gtest/gtest.h>

#include <array>
#include <latch>

namespace stillframe::test {
namespace {

constexpr std::size_t task_count = 6;

TEST(Batch, CoversTheWorkOnce) {
    SerialExecutor serial;
    ThreadPerJob pool(3);
    for (Executor* executor : std::array<Executor*, 2>{&serial, &pool.executor}) {
        for (const std::size_t items : {0U, 5U, 1001U}) {
            std::vector<int> runs(items);
            const auto body = [&](std::size_t /*task*/, Piece piece) {
                for (std::size_t i = piece.start_in(items); i < piece.end_in(items); ++i) {
                    ++runs[i];
                }
            };
            EXPECT_EQ(run_batch(*executor, task_count, {}, body), BatchOutcome::Completed);
            EXPECT_EQ(runs, std::vector(items, 1));
        }
    }
}

TEST(Batch, LeavesNothingForATaskThatStartsLate) {
    SerialExecutor one_after_another;
    const auto body = [](std::size_t task, Piece /*piece*/) { EXPECT_EQ(task, 0U); };
    EXPECT_EQ(run_batch(one_after_another, task_count, {}, body), BatchOutcome::Completed);
}

TEST(Batch, ReportsAnExceptionFromAnyTaskAfterAllHaveLeft) {
    for (std::size_t thrower = 0; thrower < task_count; ++thrower) {
        ThreadPerJob pool(3);
        std::atomic<int> inside{0};
        const auto body = [&](std::size_t /*task*/, Piece piece) {
            const std::size_t i = piece.index;
            ++inside;
            std::this_thread::sleep_for(std::chrono::milliseconds(i == thrower ? 1 : 5));
            --inside;
            if (i == thrower) {
                throw std::bad_alloc();
            }
        };
        EXPECT_EQ(run_batch(pool.executor, task_count, {}, body), BatchOutcome::Threw);
        EXPECT_EQ(inside, 0);
    }
}

TEST(Batch, WaitsForTheTasksAcceptedBeforeARefusal) {
    ThreadPerJob pool(3);
    pool.admit = [](std::size_t before) { return before < 2; };
    std::atomic<int> inside{0};
    std::atomic<int> entered{0};
    const auto body = [&](std::size_t /*task*/, Piece /*piece*/) {
        ++inside;
        ++entered;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --inside;
    };
    EXPECT_EQ(run_batch(pool.executor, task_count, {}, body), BatchOutcome::Rejected);
    EXPECT_EQ(inside, 0);
    EXPECT_GT(entered, 0);
}

TEST(Batch, CompletesOnAPoolThatIsTooBusyToStartItsJobs) {
    std::vector<std::function<void()>> queued;
    std::size_t pieces = 0;
    {
        PoolExecutor executor(1, [&](std::function<void()> job) {
            queued.push_back(std::move(job));
            return true;
        });
        const auto body = [&](std::size_t, Piece) { ++pieces; };
        EXPECT_EQ(run_batch(executor, task_count, {}, body), BatchOutcome::Completed);
    }
    ASSERT_EQ(queued.size(), task_count - 1);
    const std::size_t done = pieces;
    for (const std::function<void()>& late : queued) {
        late();
    }
    EXPECT_EQ(pieces, done);
}

TEST(Batch, StartsNoTaskAfterAStop) {
    SerialExecutor serial;
    std::stop_source stop;
    int runs = 0;
    const auto body = [&](std::size_t, Piece) { runs += stop.request_stop() ? 1 : 100; };
    EXPECT_EQ(run_batch(serial, task_count, stop.get_token(), body), BatchOutcome::Cancelled);
    EXPECT_EQ(runs, 1);
}

TEST(Batch, WaitsForItsOwnTasksAlone) {
    PoolExecutor executor(1, [](std::function<void()> job) {
        std::thread(std::move(job)).detach();
        return true;
    });
    std::latch started(2);
    std::latch other_done(1);
    const std::jthread slow([&] {
        const auto blocked = [&](std::size_t /*task*/, Piece piece) {
            started.count_down(piece.index < 2 ? 1 : 0);
            other_done.wait();
        };
        EXPECT_EQ(run_batch(executor, 2, {}, blocked), BatchOutcome::Completed);
    });
    started.wait();
    EXPECT_EQ(run_batch(executor, 2, {}, [](std::size_t, Piece) {}), BatchOutcome::Completed);
    other_done.count_down();
}

} // namespace
} // namespace stillframe::test
