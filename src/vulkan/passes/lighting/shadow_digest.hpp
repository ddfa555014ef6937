#pragma once

#include "vulkan/frame/frame_plan.hpp"

namespace stillframe::vulkan {

// Two shadow maps with the same two digests have the same texels.

[[nodiscard]] std::uint64_t digest_of_viewpoint(const View& map);
/// Zero if the casters can change with nothing in the snapshot to show it.
[[nodiscard]] std::uint64_t digest_of_casters(const FramePlan& plan, const View& map,
                                              float housing_size);

} // namespace stillframe::vulkan
