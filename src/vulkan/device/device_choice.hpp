#pragma once

#include "base/fail.hpp"
#include "vulkan/device/vk.hpp"

#include <stillframe/vulkan/settings.hpp>

#include <span>
#include <string>

namespace stillframe::vulkan {

/// Says what to install.
[[nodiscard]] Failure no_driver();

/// What the choice knows of one device.
struct Candidate {
    std::string name;
    vk::PhysicalDeviceType type;
    Result<> usable;
};

/// The index of the one to take. Among equals, the loader's order decides.
[[nodiscard]] Result<std::size_t> choose_among(std::span<const Candidate> candidates,
                                               const DeviceSettings& settings);

} // namespace stillframe::vulkan
