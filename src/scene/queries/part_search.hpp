#pragma once

#include "scene/queries/probes.hpp"
#include "scene/world.hpp"

namespace stillframe {

/// Has the probe test those triangles, or bounds, of an item's parts that are within its reach.
void search_parts(World& world, Item item, Against against, Probe& probe);

} // namespace stillframe
