#pragma once

#include "vulkan/pipelines/shader_data.hpp"

#include <memory_resource>
#include <span>
#include <vector>

namespace stillframe::vulkan {

/// A spot or point light, as far as the grid cares.
struct LightReach {
    glm::vec3 position; ///< Relative to the eye.
    float range;
    std::uint32_t record;
};

/// Divides a view into cells, and lists for each the lights that may reach it, so that a pixel pays
/// only for those. Adds the lists to `words`, and tells `block` where they are.
void add_light_grid(std::span<const LightReach> lights, Extent size, ViewBlock& block,
                    std::pmr::vector<std::uint32_t>& words);

} // namespace stillframe::vulkan
