#pragma once

#include "scene/queries/probes.hpp"
#include "scene/world.hpp"

namespace stillframe {

/// Has the probe test all that the query allows within its reach, in a world that has caught up.
void search_items(World& world, const Query& query, Probe& probe);

} // namespace stillframe
