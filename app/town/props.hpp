#pragma once

#include "town/workshop.hpp"

#include <vector>

namespace stillframe::app {

/// What stands in the streets. Each is centred on its foot and faces +Z, but cars face +X.
struct Props {
    std::vector<ModelRef> trees; ///< One for each colour of leaves.
    std::vector<ModelRef> cars;
    std::vector<ModelRef> stalls;
    std::vector<ModelRef> cafe_tables;
    ModelRef cypress;
    ModelRef lamp;
    ModelRef bench;
    ModelRef planter;
    ModelRef bollard;
    ModelRef fountain;
    ModelRef bunting; ///< It hangs along z, from one house front to the one opposite.

    explicit Props(Workshop& workshop);
};

} // namespace stillframe::app
