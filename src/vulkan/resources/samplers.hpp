#pragma once

#include "vulkan/device/device.hpp"

#include <stillframe/resource/texture.hpp>

#include <vector>

namespace stillframe::vulkan {

/// Each is made when it is first asked for. There are few enough to keep them all.
class Samplers {
public:
    explicit Samplers(const Device& device);

    [[nodiscard]] vk::Sampler get(const Sampler& sampler, bool may_be_anisotropic = true);
    /// Compares reversed depths, and blends the four nearest results.
    [[nodiscard]] vk::Sampler shadow() const { return *shadow_; }
    /// For images that are only fetched from, or that a device may not be able to filter.
    [[nodiscard]] vk::Sampler unfiltered() const { return *unfiltered_; }
    /// With clamped edges and no anisotropy, for a shader that chooses the level itself.
    [[nodiscard]] vk::Sampler trilinear() const { return *trilinear_; }

private:
    const Device& device_;
    vk::raii::Sampler shadow_;
    vk::raii::Sampler unfiltered_;
    vk::raii::Sampler trilinear_;
    std::vector<vk::raii::Sampler> made_; ///< With a place for each that can be asked for.
};

} // namespace stillframe::vulkan
