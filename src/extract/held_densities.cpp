#include "extract/held_densities.hpp"

#include <algorithm>
#include <utility>

namespace stillframe {

void HeldDensities::next_frame(std::size_t object_limit) {
    constexpr std::uint32_t frames_between_sweeps = 64;
    directory_.resize(object_limit / run + 1, no_index);
    if (++frames_ % frames_between_sweeps == 0) {
        drop_idle_runs();
    }
}

std::uint32_t HeldDensities::add_run() {
    // Room for the view to move on to new objects without allocating.
    constexpr std::size_t first_runs = 512;
    if (runs_.size() == runs_.capacity()) {
        runs_.reserve(std::min(std::max(3 * runs_.size(), first_runs), directory_.size()));
    }
    runs_.emplace_back();
    return static_cast<std::uint32_t>(runs_.size() - 1);
}

void HeldDensities::drop_idle_runs() {
    const std::size_t used = std::ranges::count(runs_, true, &Run::used);
    if (runs_.size() > 4 * used + 16) {
        std::vector<Run> kept;
        kept.reserve(3 * used);
        for (std::uint32_t& place : directory_) {
            if (const std::uint32_t old = std::exchange(place, no_index);
                old != no_index && runs_[old].used) {
                place = static_cast<std::uint32_t>(kept.size());
                kept.push_back(runs_[old]);
            }
        }
        runs_ = std::move(kept);
    }
    for (Run& each : runs_) {
        each.used = false;
    }
}

} // namespace stillframe
