#pragma once

// What the renderer asks of a device, and how it opens one.

#include "base/fail.hpp"
#include "vulkan/device/vk.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <optional>
#include <span>

namespace stillframe::vulkan {

/// Fails, saying why, if the renderer cannot run on that device.
[[nodiscard]] Result<> check_device(vk::PhysicalDevice device);

/// The same for a host's device, which must also have all its handles.
[[nodiscard]] Result<> check_host(const HostDevice& host);

/// The first family that does graphics and compute.
[[nodiscard]] std::optional<std::uint32_t> drawing_family(vk::PhysicalDevice device);

/// Those of the device's features that the renderer cannot do without.
[[nodiscard]] vk::PhysicalDeviceFeatures required_features();

/// As `create_device`, for a device that is taken to have only the features in `offered`.
[[nodiscard]] vk::Device open_device(vk::PhysicalDevice physical,
                                     const vk::PhysicalDeviceFeatures& offered,
                                     std::span<const std::uint32_t> queue_families,
                                     std::span<const char* const> extensions = {});

} // namespace stillframe::vulkan
