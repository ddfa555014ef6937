#include <stillframe/base/executor.hpp>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <tuple>
#include <utility>
#include <vector>

namespace stillframe {

/// The batches that are being run. A job belongs to no batch: it takes whatever task is waiting, so
/// `run` never has to wait for a job that the pool has not started.
class PoolExecutor::Board : public std::enable_shared_from_this<Board> {
public:
    /// One call of `run`. Its destructor waits for the tasks that have started, so that no way out,
    /// an exception included, leaves a thread holding the batch's state.
    class Batch {
    public:
        Batch(Board& board, Task task) : board_(board), task_(task) {
            const std::lock_guard lock(board_.mutex_);
            board_.batches_.push_back(this);
        }
        Batch(const Batch&) = delete;
        Batch& operator=(const Batch&) = delete;
        ~Batch() {
            std::unique_lock lock(board_.mutex_);
            std::erase(board_.batches_, this);
            board_.task_finished_.wait(lock, [this] { return finished_ == started_; });
        }

        void offer_task() {
            const std::lock_guard lock(board_.mutex_);
            ++offered_;
        }
        void run_waiting_tasks() {
            std::unique_lock lock(board_.mutex_);
            while (has_waiting_task()) {
                run_next(lock);
            }
        }

    private:
        friend Board;

        [[nodiscard]] bool has_waiting_task() const { return started_ < offered_; }
        void run_next(std::unique_lock<std::mutex>& lock) {
            const std::size_t index = started_++;
            lock.unlock();
            task_(index);
            lock.lock();
            ++finished_;
            board_.task_finished_.notify_all();
        }

        Board& board_;
        Task task_;
        std::size_t offered_ = 0;
        std::size_t started_ = 0;
        std::size_t finished_ = 0;
    };

    /// Returns whether the pool took the job.
    bool queue_job(const Submit& submit) {
        const auto forget = [](Board* board) { board->end_job(); };
        begin_job();
        std::unique_ptr<Board, decltype(forget)> unqueued(this);
        // A plain pointer fits inside a std::function, so a job allocates nothing.
        const bool queued = submit([this] {
            help();
            end_job();
        });
        if (queued) {
            std::ignore = unqueued.release();
        }
        return queued;
    }

private:
    void help() {
        std::unique_lock lock(mutex_);
        for (;;) {
            const auto batch = std::ranges::find_if(batches_, &Batch::has_waiting_task);
            if (batch == batches_.end()) {
                return;
            }
            (*batch)->run_next(lock);
        }
    }

    // A job may start after its executor has gone, so the board keeps itself alive for it.
    void begin_job() {
        const std::lock_guard lock(mutex_);
        ++jobs_;
        self_ = shared_from_this();
    }
    void end_job() {
        std::shared_ptr<Board> last_owner; // Declared first, so that it outlasts the lock.
        const std::lock_guard lock(mutex_);
        if (--jobs_ == 0) {
            last_owner = std::move(self_);
        }
    }

    std::mutex mutex_;
    std::condition_variable task_finished_;
    std::vector<Batch*> batches_;
    std::size_t jobs_ = 0;
    std::shared_ptr<Board> self_;
};

void SerialExecutor::run(std::size_t count, Task task) {
    for (std::size_t index = 0; index < count; ++index) {
        task(index);
    }
}

PoolExecutor::PoolExecutor(std::size_t pool_threads, Submit submit)
    : pool_threads_(pool_threads), submit_(std::move(submit)), board_(std::make_shared<Board>()) {}

void PoolExecutor::run(std::size_t count, Task task) {
    Board::Batch batch(*board_, task);
    for (std::size_t offered = 1; offered <= count; ++offered) {
        batch.offer_task();
        // The last task needs no job, since this thread is there to take it.
        if (offered < count && !board_->queue_job(submit_)) {
            break;
        }
    }
    batch.run_waiting_tasks();
}

} // namespace stillframe
