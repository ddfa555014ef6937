#pragma once

// Changes to single items of a cluster that is not posed. Its columns must be writable, and must
// have room. What was chosen or counted from its items is left for the caller to forget.

#include "extract/instances/cluster.hpp"

namespace stillframe {

/// The later items move down a lane.
void erase_item(Cluster& cluster, std::uint32_t lane);

/// Makes room for an item with that many instances. The items from `lane` on move up.
void insert_item(Cluster& cluster, std::uint32_t lane, std::uint32_t instances);

/// Overwrites an item with one of as many instances, from a cluster that has the same origin and no
/// column that this one lacks. The bounds and the layers only widen.
void replace_item(Cluster& cluster, std::uint32_t lane, const Cluster& from,
                  std::uint32_t from_lane);

/// The two ranges may overlap. A column that `from` lacks is filled with its default.
void copy_instances(const InstanceColumns& from, std::size_t count, const InstanceColumns& to);

} // namespace stillframe
