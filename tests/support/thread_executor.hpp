#pragma once

#include <stillframe/base/executor.hpp>

#include <functional>
#include <thread>
#include <vector>

namespace stillframe::test {

/// A pool that starts a thread for each job. `admit` sees each job first, with how many came before
/// it, and may refuse it or throw.
class ThreadPerJob {
public:
    explicit ThreadPerJob(std::size_t threads)
        : executor(threads, [this](std::function<void()> job) {
              if (admit && !admit(offered++)) {
                  return false;
              }
              threads_.emplace_back(std::move(job));
              return true;
          }) {}

    std::function<bool(std::size_t)> admit;
    std::size_t offered = 0;
    PoolExecutor executor;

private:
    std::vector<std::jthread> threads_;
};

} // namespace stillframe::test
