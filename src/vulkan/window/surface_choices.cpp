#include "vulkan/window/surface_choices.hpp"

#include <algorithm>
#include <limits>

namespace stillframe::vulkan {

std::optional<QueueFamilies> choose_families(std::span<const FamilyAbilities> families) {
    const auto first = [&](const auto& able) {
        return static_cast<std::uint32_t>(std::ranges::find_if(families, able) - families.begin());
    };
    const std::uint32_t both =
        first([](const FamilyAbilities& family) { return family.draws && family.presents; });
    if (both < families.size()) {
        return QueueFamilies{both, both};
    }
    const QueueFamilies apart{first(&FamilyAbilities::draws), first(&FamilyAbilities::presents)};
    if (std::max(apart.drawing, apart.presenting) < families.size()) {
        return apart;
    }
    return std::nullopt;
}

vk::SurfaceFormatKHR choose_format(std::span<const vk::SurfaceFormatKHR> offered) {
    return *std::ranges::max_element(offered, {}, [](const vk::SurfaceFormatKHR& each) {
        if (each.colorSpace != vk::ColorSpaceKHR::eSrgbNonlinear) {
            return 0;
        }
        switch (each.format) {
        // These take a UI's colours as they are, with no trip through linear light.
        case vk::Format::eB8G8R8A8Unorm:
        case vk::Format::eR8G8B8A8Unorm:
            return 3;
        case vk::Format::eB8G8R8A8Srgb:
        case vk::Format::eR8G8B8A8Srgb:
            return 2;
        default:
            return 1;
        }
    });
}

vk::PresentModeKHR choose_present_mode(std::span<const vk::PresentModeKHR> offered, bool vsync) {
    for (const auto mode : {vk::PresentModeKHR::eImmediate, vk::PresentModeKHR::eMailbox}) {
        if (!vsync && std::ranges::find(offered, mode) != offered.end()) {
            return mode;
        }
    }
    return vk::PresentModeKHR::eFifo;
}

Extent choose_extent(const vk::SurfaceCapabilitiesKHR& can, Extent wanted) {
    if (can.currentExtent.width != std::numeric_limits<std::uint32_t>::max()) {
        return {can.currentExtent.width, can.currentExtent.height};
    }
    return {
        std::min(std::max(wanted.width, can.minImageExtent.width), can.maxImageExtent.width),
        std::min(std::max(wanted.height, can.minImageExtent.height), can.maxImageExtent.height)};
}

vk::SurfaceTransformFlagBitsKHR choose_transform(const vk::SurfaceCapabilitiesKHR& can) {
    const auto upright = vk::SurfaceTransformFlagBitsKHR::eIdentity;
    return (can.supportedTransforms & upright) ? upright : can.currentTransform;
}

vk::CompositeAlphaFlagBitsKHR choose_alpha(const vk::SurfaceCapabilitiesKHR& can) {
    using Alpha = vk::CompositeAlphaFlagBitsKHR;
    for (const Alpha alpha : {Alpha::eOpaque, Alpha::eInherit, Alpha::ePostMultiplied}) {
        if (can.supportedCompositeAlpha & alpha) {
            return alpha;
        }
    }
    return Alpha::ePreMultiplied;
}

} // namespace stillframe::vulkan
