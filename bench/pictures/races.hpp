#pragma once

#include "measure.hpp"
#include "ordinary/script.hpp"

namespace stillframe::bench {

struct RaceOptions {
    std::vector<std::string> shoots; ///< With none, all that can be run.
    std::filesystem::path model;
    std::filesystem::path folder; ///< If there is one, each engine's last picture is saved in it.
    Plan plan{.runs = 3, .warm_up_frames = 2, .timed_frames = 5, .checking = Checking::Off};
};

/// Times whole frames against each peer that is in this build, and prints a table. Throws if a
/// peer's last frame is not much like Stillframe's.
void race_pictures(const RaceOptions& options, const Variation& variation);

} // namespace stillframe::bench
