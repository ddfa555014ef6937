#pragma once

#include "vulkan/pipelines/pipelines.hpp"

#include <vector>

namespace stillframe::vulkan {

inline constexpr std::uint32_t instance_binding = 0;
inline constexpr std::uint32_t vertex_binding = 1;

struct VertexInput {
    std::vector<vk::VertexInputBindingDescription> bindings;
    std::vector<vk::VertexInputAttributeDescription> attributes;
};

/// The streams for the locations that the key's vertex shader declares.
[[nodiscard]] VertexInput vertex_input_of(const PipelineKey& key);

} // namespace stillframe::vulkan
