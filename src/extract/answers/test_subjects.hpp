#pragma once

// What occlusion needs to know of a cluster. A shared one keeps it from frame to frame.

#include "extract/draws/draw_order.hpp"

namespace stillframe {

/// Parts the cluster's items into groups of neighbours. The same items give the same groups.
void find_groups(Cluster& cluster, const BatchTable& batches);

/// Counts what each item and each group costs a device, in triangles. Blended parts count nothing.
void weigh(Cluster& cluster, const BatchTable& batches, const DrawOrder& order);

/// In the world.
[[nodiscard]] Box box_of_item(const Cluster& cluster, std::uint32_t lane,
                              const BatchTable& batches);
[[nodiscard]] const Box& box_of_group(Cluster& cluster, std::uint32_t group,
                                      const BatchTable& batches);

} // namespace stillframe
