#pragma once

#include <stillframe/base/executor.hpp>

#include <cstddef>
#include <memory>

namespace stillframe {

/// Runs tasks on oneTBB's workers, in an arena of its own. Link `stillframe::tbb`. Several threads
/// may use one at once, and each waits for its own tasks alone.
class TbbExecutor final : public Executor {
public:
    /// One thread for each core.
    TbbExecutor();
    /// `threads` counts the caller of `run`, so 0 and 1 are both serial.
    explicit TbbExecutor(std::size_t threads);
    ~TbbExecutor() override;

    /// How many threads it was made with, and at least 1.
    [[nodiscard]] std::size_t concurrency() const override { return threads_; }
    /// Runs the tasks on the arena's threads and this one, and waits for them.
    void run(std::size_t count, Task task) override;

private:
    struct Arena;
    std::size_t threads_;
    std::unique_ptr<Arena> arena_;
};

} // namespace stillframe
