#include "extract/held_densities.hpp"

#include <algorithm>

namespace stillframe {

void HeldDensities::next_frame(std::size_t object_limit) {
    constexpr std::uint32_t frames_between_sweeps = 64;
    directory_.resize(object_limit / run + 1, no_index);
    // Room for the view to move on to new objects without allocating.
    if (runs_.capacity() < std::min(runs_.size() * 3 / 2, directory_.size())) {
        runs_.reserve(std::min(runs_.size() * 3, directory_.size()));
    }
    if (++frames_ % frames_between_sweeps == 0) {
        drop_idle_runs();
    }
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
