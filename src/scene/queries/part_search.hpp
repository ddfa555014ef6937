#pragma once

#include "scene/queries/probes.hpp"
#include "scene/world.hpp"

namespace stillframe {

/// Has the probe test those triangles, or bounds, of an item's parts that are within its reach.
/// `object` is from the space of the item's object to the world.
void search_parts(World& world, Item item, const glm::dmat4& object, Against against, Probe& probe);

} // namespace stillframe
