#pragma once

#include <stillframe/resource/model.hpp>

#include "animation/playback/repertoire.hpp"

#include <algorithm>
#include <span>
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

/// The greatest magnitude of each component of a joint's translation or scale.
[[nodiscard]] glm::vec3 largest_of(const detail::Rig& rig, std::span<const Interval> ranges,
                                   Property property, std::size_t joint);

/// Gives every value that each number of a local pose may take, laid out as the pose is. Of a
/// rotation it tells only whether that is fixed, and then what it is. Both vectors keep their room,
/// so only the first call for a model allocates.
void find_ranges(const Model& model, const Repertoire& repertoire, std::vector<Interval>& ranges,
                 std::vector<Interval>& scratch);

} // namespace stillframe
