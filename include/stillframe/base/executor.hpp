#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace stillframe {

/// The work of one batch. It borrows the batch's state, so it is good only until `Executor::run`
/// returns. Calling it never throws.
class Task {
public:
    using Function = void (*)(void* context, std::size_t index) noexcept;

    /// A task that calls `function(context, index)`. Only the library needs to make one.
    Task(Function function, void* context) : function_(function), context_(context) {}
    /// Does the part of the work that has that index.
    void operator()(std::size_t index) const noexcept { function_(context_, index); }

private:
    Function function_;
    void* context_;
};

/// The interface through which the library uses your worker threads. It starts none of its own.
class Executor {
public:
    virtual ~Executor() = default;

    /// How many tasks can run at once, counting the caller of `run` if it takes part.
    [[nodiscard]] virtual std::size_t concurrency() const = 0;

    /// Calls `task(i)` once for each `i` below `count`, on any threads and in any order. It must
    /// not return or throw while a call is running or may yet start. It may leave indices out, or
    /// throw: the library notices, and does the work again on the calling thread.
    virtual void run(std::size_t count, Task task) = 0;
};

/// Runs everything on the calling thread.
class SerialExecutor final : public Executor {
public:
    /// Always 1.
    [[nodiscard]] std::size_t concurrency() const override { return 1; }
    /// Calls the tasks in order.
    void run(std::size_t count, Task task) override;
};

/// Makes an executor of any thread pool that can take a job. The caller of `run` does every task
/// that no job has started, so it may itself be a job, even on the pool's only thread.
class PoolExecutor final : public Executor {
public:
    /// Queues a job and returns true, or returns false. A job that was queued must run.
    using Submit = std::function<bool(std::function<void()>)>;

    /// `pool_threads` is how many threads the pool has. `submit` is called on whichever thread
    /// calls `run`.
    PoolExecutor(std::size_t pool_threads, Submit submit);

    /// The pool's threads, and the caller of `run`.
    [[nodiscard]] std::size_t concurrency() const override { return pool_threads_ + 1; }
    /// Queues a job for each task but one, and joins in. If `submit` refuses a job, the remaining
    /// tasks are left out.
    void run(std::size_t count, Task task) override;

private:
    class Board;

    std::size_t pool_threads_;
    Submit submit_;
    std::shared_ptr<Board> board_;
};

} // namespace stillframe
