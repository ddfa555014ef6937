#include "base/batch.hpp"

#include "support/thread_executor.hpp"

#include <gtest/gtest.h>

#include <array>
#include <latch>

namespace stillframe::test {
namespace {

constexpr std::size_t task_count = 6;

TEST(Batch, RunsEachTaskOnce) {
    SerialExecutor serial;
    ThreadPerJob pool(3);
    for (Executor* executor : std::array<Executor*, 2>{&serial, &pool.executor}) {
        std::array<int, task_count> runs{};
        EXPECT_EQ(run_batch(*executor, task_count, {}, [&](std::size_t i) { ++runs[i]; }),
                  BatchOutcome::Completed);
        EXPECT_EQ(runs, (std::array{1, 1, 1, 1, 1, 1}));
    }
}

TEST(Batch, ReportsAnExceptionFromAnyTaskAfterAllHaveLeft) {
    for (std::size_t thrower = 0; thrower < task_count; ++thrower) {
        ThreadPerJob pool(3);
        std::atomic<int> inside{0};
        const auto body = [&](std::size_t i) {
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
    std::atomic<int> finished{0};
    const auto body = [&](std::size_t) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        ++finished;
    };
    EXPECT_EQ(run_batch(pool.executor, task_count, {}, body), BatchOutcome::Rejected);
    EXPECT_EQ(finished, 2);
}

TEST(Batch, StartsNoTaskAfterAStop) {
    SerialExecutor serial;
    std::stop_source stop;
    int runs = 0;
    const auto body = [&](std::size_t) { runs += stop.request_stop() ? 1 : 100; };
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
        const auto blocked = [&](std::size_t) {
            started.count_down();
            other_done.wait();
        };
        EXPECT_EQ(run_batch(executor, 2, {}, blocked), BatchOutcome::Completed);
    });
    started.wait();
    EXPECT_EQ(run_batch(executor, 2, {}, [](std::size_t) {}), BatchOutcome::Completed);
    other_done.count_down();
}

} // namespace
} // namespace stillframe::test
