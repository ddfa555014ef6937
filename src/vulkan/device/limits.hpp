#pragma once

#include "vulkan/device/probes.hpp"
#include "vulkan/device/vk.hpp"

#include <vector>

namespace stillframe::vulkan {

/// One of the device's memory types.
struct MemoryKind {
    std::uint32_t type = 0;
    std::uint32_t heap = 0;
    vk::MemoryPropertyFlags flags;
};

/// What the renderer reads of a device. Every choice by the kind of device is made here.
struct Limits {
    std::size_t binding_alignment = 0; ///< Suits any uniform, storage or texel buffer.
    std::size_t atom = 0;              ///< What flushes are rounded to.
    std::size_t storage_range = 0;
    std::size_t texel_elements = 0;
    std::size_t image_bytes = 0; ///< The most that one image can have.
    std::size_t buffer_bytes = 0;
    std::uint32_t image_side = 0;
    std::uint32_t color_attachments = 0;
    std::uint32_t index_value = 0;
    std::uint32_t indirect_draws = 0;
    vk::SampleCountFlags samples;
    bool standard_sample_locations = false;
    float subpixel_step = 0.0F; ///< What the rasteriser snaps vertices to, in pixels.
    float anisotropy = 1.0F;
    /// Whether shaders fetch from tables as texels. If not, they read them as storage buffers.
    bool texel_tables = false;
    /// Whether shaders ask which lights and textures there are. If not, each answer has a pipeline.
    bool branches = true;
    /// Whether materials finish their own pixels where they can, which takes more pipelines.
    bool finishes_in_scene = false;
    /// Whether a triangle that covers no sample costs it more than the host takes to drop one.
    bool idle_triangles_cost = false;
    /// Whether an occlusion query costs it more than most objects that the query could hide.
    bool queries_cost = false;
    std::uint32_t timestamp_bits = 0;
    double milliseconds_per_tick = 0.0;

    std::vector<MemoryKind> memory_kinds; ///< The plainest first.
    std::vector<std::size_t> heap_budgets;
};

/// The device's own, or those that the probes simulate.
[[nodiscard]] vk::PhysicalDeviceFeatures device_features(vk::PhysicalDevice device,
                                                         const Probes& probes);
[[nodiscard]] Limits limits_of(vk::PhysicalDevice device, std::uint32_t queue_family,
                               const Probes& probes);

} // namespace stillframe::vulkan
