#pragma once

#include "town/plan.hpp"
#include "town/props.hpp"

#include <vector>

namespace stillframe::app {

/// All of the town but its buildings and people. Positions are relative to its middle.
struct Grounds {
    Design pieces;
    // Where decals go.
    std::vector<Transform> crossings;
    std::vector<Transform> manholes;
};

/// Roads, pavements, squares, yards and parks, and what stands in them.
[[nodiscard]] Grounds lay_out_streets(Workshop& workshop, const Plan& plan, const Props& props);

/// Fields, woods and hills from the edge of the town to the horizon.
[[nodiscard]] Design lay_out_country(Workshop& workshop, const Plan& plan, const Props& props,
                                     Random random);

} // namespace stillframe::app
