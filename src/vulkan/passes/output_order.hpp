#pragma once

#include "vulkan/resources/target_image.hpp"

#include <memory_resource>
#include <vector>

namespace stillframe::vulkan {

struct OrderedOutput {
    std::size_t index;
    /// The images whose textures its camera, or one of that camera's shadow maps, draws with.
    std::pmr::vector<TargetImage*> sees;
};

/// Whether any of the frame's textures shows an image.
[[nodiscard]] bool shows_images(const Snapshot& frame);

/// The outputs as they were given, except that those which draw into an image come before those
/// that see it. `images` has each one's target, or null. A cycle is raised, with its images' names.
[[nodiscard]] std::pmr::vector<OrderedOutput> order_outputs(const Snapshot& frame,
                                                            const Outputs& outputs,
                                                            std::span<const ImageRef> images,
                                                            std::pmr::memory_resource& memory);

} // namespace stillframe::vulkan
