#pragma once

#include "town/fittings.hpp"
#include "town/plan.hpp"

namespace stillframe::app {

/// A building for a lot of that kind and width: a shell of few triangles, which casts the shadow,
/// and an object for each window, door and shop.
[[nodiscard]] Design design_house(Workshop& workshop, const Fittings& fittings, LotKind kind,
                                  int bays, Random random);

} // namespace stillframe::app
