#pragma once

// The ordinary scenes: written as a user would write them, with models and default settings.

#include "ordinary/script.hpp"
#include "trial.hpp"

#include <stillframe/base/executor.hpp>

namespace stillframe::bench {

struct Way;

[[nodiscard]] std::vector<std::string> ordinary_names();
[[nodiscard]] Contest ordinary_contest(const std::string& name, double scale,
                                       const Variation& variation, Executor* executor);

/// Makes trials of the demo's town, seen from its street path.
[[nodiscard]] std::function<std::unique_ptr<Trial>(const Way&)> town_trials(double scale,
                                                                            std::uint32_t seed);
/// Makes trials of the example game, with 300 enemies at a scale of one.
[[nodiscard]] std::function<std::unique_ptr<Trial>(const Way&)> arena_trials(double scale);
// The script must outlive the trial.
[[nodiscard]] std::unique_ptr<Trial> play_in_stillframe(const Script& script, const Way& way);
/// Given `pixels`, it draws whole frames into them.
[[nodiscard]] std::unique_ptr<Trial> play_in_filament(const Script& script,
                                                      std::vector<std::uint8_t>* pixels = nullptr);

} // namespace stillframe::bench
