#pragma once

#include <stillframe/resource/model.hpp>

#include "animation/playback/repertoire.hpp"

#include <algorithm>
#include <vector>

namespace stillframe {

/// Every value that a number may take.
struct Interval {
    float min = 0.0F;
    float max = 0.0F;

    void add(const Interval& other) {
        min = std::min(min, other.min);
        max = std::max(max, other.max);
    }
    friend bool operator==(const Interval&, const Interval&) = default;
};

/// Gives every value that each number of a local pose may take, laid out as the pose is. Of a
/// rotation it tells only whether that is fixed, and then what it is. Both vectors keep their room,
/// so only the first call for a model allocates.
void find_ranges(const Model& model, const Repertoire& repertoire, std::vector<Interval>& ranges,
                 std::vector<Interval>& scratch);

} // namespace stillframe
