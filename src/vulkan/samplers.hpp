#pragma once

#include "vulkan/device.hpp"

#include <stillframe/resource/texture.hpp>

#include <map>

namespace stillframe::vulkan {

/// Each is made when it is first asked for. There are few enough to keep them all.
class Samplers {
public:
    explicit Samplers(const Device& device);

    [[nodiscard]] vk::Sampler get(const Sampler& sampler);
    /// Compares reversed depths, and blends the four nearest results.
    [[nodiscard]] vk::Sampler shadow() const { return *shadow_; }
    /// For images that are only fetched from.
    [[nodiscard]] vk::Sampler unfiltered() const { return *unfiltered_; }

private:
    const Device& device_;
    vk::raii::Sampler shadow_;
    vk::raii::Sampler unfiltered_;
    std::map<Sampler, vk::raii::Sampler> made_;
};

} // namespace stillframe::vulkan
