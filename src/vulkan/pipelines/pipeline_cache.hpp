#pragma once

#include "vulkan/device/device.hpp"

namespace stillframe::vulkan {

/// The driver's compiled pipelines, in a form that a host can keep between runs. Drivers trust what
/// they are given, and some crash on a damaged cache, so a saved one is checked before they see it.
/// Safe on any thread.
class PipelineCache {
public:
    PipelineCache(const Device& device, std::span<const std::byte> saved);

    [[nodiscard]] const vk::raii::PipelineCache& handle() const { return cache_; }
    /// Whether it started from what was saved.
    [[nodiscard]] bool restored() const { return restored_; }
    /// A checksum of the device's identity and of the driver's bytes, and then those bytes.
    [[nodiscard]] std::vector<std::byte> save() const;

private:
    using Checksum = std::array<std::byte, sizeof(std::uint64_t)>;

    [[nodiscard]] Checksum checksum_of(std::span<const std::byte> data) const;

    const Device& device_;
    bool restored_ = false;
    vk::raii::PipelineCache cache_{nullptr};
};

} // namespace stillframe::vulkan
