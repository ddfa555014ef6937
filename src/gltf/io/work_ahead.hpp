#pragma once

#include "base/batch.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace stillframe::gltf {

/// How many tasks `work_ahead` should share that many jobs among. Fewer than two is none.
[[nodiscard]] inline std::size_t tasks_for(const Executor* executor, std::size_t jobs) {
    const std::size_t tasks = executor != nullptr ? std::min(executor->concurrency(), jobs) : 0;
    return tasks < 2 ? 0 : tasks;
}

/// Calls `work(task, job)` on the executor's threads, at most once for each job, and stops soon
/// after a call throws. The caller then goes through the jobs in order and does those that are not
/// done. So a bad file gets the error that it would on one thread, whichever job failed first.
template <class Work>
void work_ahead(Executor& executor, std::size_t tasks, std::size_t jobs, const Work& work) {
    // Jobs differ greatly in size, so they are taken one at a time and not by the piece.
    std::atomic<std::size_t> next{0};
    std::ignore = run_batch(executor, tasks, {}, [&](std::size_t task, Piece /*piece*/) {
        try {
            for (std::size_t job = next++; job < jobs; job = next++) {
                work(task, job);
            }
        } catch (...) {
            next = jobs;
        }
    });
}

} // namespace stillframe::gltf
