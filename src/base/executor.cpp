#include <stillframe/base/executor.hpp>

#include <condition_variable>
#include <mutex>
#include <utility>

namespace stillframe {
namespace {

/// Counts the jobs that a pool has accepted. Its destructor waits for them, so that no way out of
/// a batch, an exception included, leaves a job holding the batch's state.
class AcceptedJobs {
public:
    AcceptedJobs() = default;
    AcceptedJobs(const AcceptedJobs&) = delete;
    AcceptedJobs& operator=(const AcceptedJobs&) = delete;
    ~AcceptedJobs() {
        std::unique_lock lock(mutex_);
        all_left_.wait(lock, [this] { return left_ == accepted_; });
    }

    void accept() { ++accepted_; }
    void leave() {
        // Notifying under the lock keeps the waiter from destroying what is being notified.
        const std::lock_guard lock(mutex_);
        ++left_;
        all_left_.notify_one();
    }

private:
    std::size_t accepted_ = 0;
    std::size_t left_ = 0;
    std::mutex mutex_;
    std::condition_variable all_left_;
};

} // namespace

void SerialExecutor::run(std::size_t count, Task task) {
    for (std::size_t index = 0; index < count; ++index) {
        task(index);
    }
}

PoolExecutor::PoolExecutor(std::size_t pool_threads, Submit submit)
    : pool_threads_(pool_threads), submit_(std::move(submit)) {}

void PoolExecutor::run(std::size_t count, Task task) {
    struct Running {
        Task task;
        AcceptedJobs jobs;
    } batch{task, {}};

    for (std::size_t index = 1; index < count; ++index) {
        // Two words of capture fit inside a std::function, so a job allocates nothing.
        const bool accepted = submit_([&batch, index] {
            batch.task(index);
            batch.jobs.leave();
        });
        if (!accepted) {
            return;
        }
        batch.jobs.accept();
    }
    if (count > 0) {
        task(0);
    }
}

} // namespace stillframe
