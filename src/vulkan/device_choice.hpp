#pragma once

#include "base/fail.hpp"
#include "vulkan/vk.hpp"

#include <optional>
#include <string>

namespace stillframe::vulkan {

/// Says what to install.
[[nodiscard]] Failure no_driver();

/// Fails, saying why, if the renderer cannot run on that device.
[[nodiscard]] Result<> check_device(vk::PhysicalDevice device);

/// The first family that does graphics and compute.
[[nodiscard]] std::optional<std::uint32_t> drawing_family(vk::PhysicalDevice device);

} // namespace stillframe::vulkan
