#include <stillframe/tbb/executor.hpp>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace stillframe {

struct TbbExecutor::Arena : tbb::task_arena {
    using task_arena::task_arena;
};

TbbExecutor::TbbExecutor() : TbbExecutor(tbb::info::default_concurrency()) {}

TbbExecutor::TbbExecutor(std::size_t threads) : threads_(std::max<std::size_t>(threads, 1)) {
    // oneTBB prints a warning if an arena asks for more threads than there are cores.
    const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
    arena_ = std::make_unique<Arena>(static_cast<int>(std::min(threads_, cores)));
}

TbbExecutor::~TbbExecutor() = default;

void TbbExecutor::run(std::size_t count, Task task) {
    arena_->execute([&] {
        tbb::this_task_arena::isolate(
            [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner{}); });
    });
}

} // namespace stillframe
