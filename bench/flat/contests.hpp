#pragma once

// The flat workloads: lone cubes and simple characters, edited in batches, which peers can run too.

#include "trial.hpp"

#include <stillframe/base/executor.hpp>

namespace stillframe::bench {

[[nodiscard]] std::vector<std::string> flat_names();
[[nodiscard]] Contest flat_contest(const std::string& name, double scale, Executor* executor);

} // namespace stillframe::bench
