#pragma once

#include "town/gait.hpp"
#include "town/random.hpp"
#include "town/workshop.hpp"

#include <vector>

namespace stillframe::app {

/// People in different clothes. Each is three skinned parts on one pose, and a rigid hat or bag.
[[nodiscard]] std::vector<Character> make_people(Workshop& workshop, Random random);

} // namespace stillframe::app
