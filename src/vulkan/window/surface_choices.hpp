#pragma once

// What to take, of all that a device offers for a surface.

#include "vulkan/device/vk.hpp"

#include <stillframe/base/math.hpp>

#include <optional>
#include <span>

namespace stillframe::vulkan {

struct FamilyAbilities {
    bool draws = false; ///< Graphics and compute.
    bool presents = false;
};

struct QueueFamilies {
    std::uint32_t drawing = 0;
    std::uint32_t presenting = 0;

    friend constexpr bool operator==(const QueueFamilies&, const QueueFamilies&) = default;
};

/// One family for both jobs if there is one, and otherwise the first for each.
[[nodiscard]] std::optional<QueueFamilies>
choose_families(std::span<const FamilyAbilities> families);

/// One that the display takes as sRGB, with 8 bits if it can be had. There must be one on offer.
[[nodiscard]] vk::SurfaceFormatKHR choose_format(std::span<const vk::SurfaceFormatKHR> offered);

[[nodiscard]] vk::PresentModeKHR choose_present_mode(std::span<const vk::PresentModeKHR> offered,
                                                     bool vsync);

/// Most window systems dictate it. The others take what is wanted, within their limits.
[[nodiscard]] Extent choose_extent(const vk::SurfaceCapabilitiesKHR& can, Extent wanted);

/// The picture is drawn upright, so a display that is turned is left to the window system, unless
/// that cannot do it.
[[nodiscard]] vk::SurfaceTransformFlagBitsKHR
choose_transform(const vk::SurfaceCapabilitiesKHR& can);

/// Opaque, where the window system allows that.
[[nodiscard]] vk::CompositeAlphaFlagBitsKHR choose_alpha(const vk::SurfaceCapabilitiesKHR& can);

} // namespace stillframe::vulkan
