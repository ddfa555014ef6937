#include "extract/draws/lod_history.hpp"

#include <algorithm>
#include <utility>

namespace stillframe {

void LodHistory::next_frame(std::size_t object_limit) {
    constexpr std::uint32_t frames_between_sweeps = 64;
    // When nearly all of it is about what is out of sight, it is cheapest to start afresh. At worst
    // an item between two levels then takes the nearer one.
    if (++frames_ % frames_between_sweeps == 0 &&
        runs_.size() > std::exchange(most_in_view_, 0) + 64) {
        *this = {};
    }
    directory_.resize(object_limit / run + 1, no_index);
}

std::uint32_t& LodHistory::place_of_part(Item item) {
    return part_directory_.try_emplace(std::uint64_t{item.object} << 32 | item.part / run, no_index)
        .first->second;
}

std::uint32_t LodHistory::add_run() {
    // Room for the view to move on to new objects without allocating.
    const std::size_t first_runs = std::clamp<std::size_t>(most_in_view_ / 4, 1, 512);
    if (runs_.size() == runs_.capacity()) {
        runs_.reserve(std::min(std::max(3 * runs_.size(), first_runs),
                               directory_.size() + 2 * part_directory_.size()));
    }
    runs_.emplace_back();
    return static_cast<std::uint32_t>(runs_.size() - 1);
}

} // namespace stillframe
