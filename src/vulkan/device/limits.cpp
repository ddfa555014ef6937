#include "vulkan/device/limits.hpp"

#include "vulkan/device/device_needs.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::vulkan {
namespace {

void read_memory(vk::PhysicalDevice device, Limits& limits) {
    using enum vk::MemoryPropertyFlagBits;
    const vk::PhysicalDeviceMemoryProperties memory = device.getMemoryProperties();
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        // The other properties mark types for special uses, some of which need a feature.
        const vk::MemoryType& found = memory.memoryTypes[type];
        if (!(found.propertyFlags & ~(eDeviceLocal | eHostVisible | eHostCoherent | eHostCached))) {
            limits.memory_kinds.push_back({type, found.heapIndex, found.propertyFlags});
        }
    }
    for (std::uint32_t heap = 0; heap < memory.memoryHeapCount; ++heap) {
        limits.heap_budgets.push_back(memory.memoryHeaps[heap].size);
    }
}

/// Each real type serves all of the card's heaps.
void simulate(const SimulatedCard& card, Limits& limits) {
    const vk::MemoryPropertyFlags local = vk::MemoryPropertyFlagBits::eDeviceLocal;
    for (const MemoryKind& real : std::exchange(limits.memory_kinds, {})) {
        if (real.flags & local) {
            limits.memory_kinds.push_back({real.type, 0, local});
        }
        limits.memory_kinds.push_back({real.type, 1, real.flags & ~local});
        if (real.flags & local && card.mappable_memory > 0) {
            limits.memory_kinds.push_back({real.type, 2, real.flags});
        }
    }
    limits.heap_budgets = {card.video_memory, card.system_memory, card.mappable_memory};
}

void tighten(Limits& limits) {
    limits.binding_alignment = 256;
    limits.atom = 256;
    limits.storage_range = std::size_t{1} << 27;
    limits.texel_elements = 65'536;
    limits.image_bytes = std::min(limits.image_bytes, std::size_t{1} << 30);
    limits.buffer_bytes = std::min(limits.buffer_bytes, std::size_t{1} << 30);
    limits.image_side = 4096;
    limits.color_attachments = 4;
    limits.index_value = (1U << 24) - 1;
    limits.indirect_draws = std::min(limits.indirect_draws, 2U);
}

/// A processor that stands in for a GPU has other costs than one.
void suit_software(Limits& limits) {
    // It is nearly free on a GPU, and costs a processor more than all the rest of a pixel.
    limits.anisotropy = 1.0F;
    // It gathers texels for all its lanes at once, and reads a storage buffer lane by lane.
    limits.texel_tables = limits.texel_elements >= limits.storage_range / sizeof(std::uint32_t);
    // It runs both sides of every branch.
    limits.branches = false;
    // Half floats and a pass over every pixel cost it as much as a simple scene.
    limits.finishes_in_scene = true;
    // It shades, clips and sets up triangles one after another.
    limits.idle_triangles_cost = limits.standard_sample_locations;
    // It copies all of its state for each one.
    limits.queries_cost = true;
    // Its heap is the host's, of a size that it makes up.
    std::ranges::fill(limits.heap_budgets, std::numeric_limits<std::size_t>::max());
}

} // namespace

vk::PhysicalDeviceFeatures device_features(vk::PhysicalDevice device, const Probes& probes) {
    return probes.bare ? required_features() : device.getFeatures();
}

Limits limits_of(vk::PhysicalDevice device, std::uint32_t queue_family, const Probes& probes) {
    vk::PhysicalDeviceVulkan13Properties vulkan13;
    vk::PhysicalDeviceVulkan11Properties vulkan11{.pNext = &vulkan13};
    vk::PhysicalDeviceProperties2 all{.pNext = &vulkan11};
    device.getProperties2(&all);
    const vk::PhysicalDeviceLimits& of = all.properties.limits;
    const vk::PhysicalDeviceFeatures features = device_features(device, probes);
    const vk::QueueFamilyProperties family = device.getQueueFamilyProperties().at(queue_family);

    Limits limits{
        .binding_alignment =
            std::max({of.minUniformBufferOffsetAlignment, of.minStorageBufferOffsetAlignment,
                      of.minTexelBufferOffsetAlignment, vk::DeviceSize{16}}),
        .atom = of.nonCoherentAtomSize,
        .storage_range = of.maxStorageBufferRange,
        .texel_elements = of.maxTexelBufferElements,
        .image_side =
            std::min({of.maxImageDimension2D, of.maxFramebufferWidth, of.maxFramebufferHeight}),
        .color_attachments = std::min(of.maxColorAttachments, of.maxFragmentOutputAttachments),
        .index_value = of.maxDrawIndexedIndexValue,
        .indirect_draws = features.multiDrawIndirect != VK_FALSE ? of.maxDrawIndirectCount : 1,
        .samples = of.framebufferColorSampleCounts & of.framebufferDepthSampleCounts &
                   of.sampledImageColorSampleCounts & of.sampledImageDepthSampleCounts,
        .standard_sample_locations = of.standardSampleLocations != VK_FALSE,
        .subpixel_step = std::exp2(-static_cast<float>(of.subPixelPrecisionBits)),
        .anisotropy =
            features.samplerAnisotropy != VK_FALSE ? std::min(of.maxSamplerAnisotropy, 8.0F) : 1.0F,
        .timestamp_bits = probes.bare ? 0 : family.timestampValidBits,
        .milliseconds_per_tick = static_cast<double>(of.timestampPeriod) * 1e-6,
    };
    read_memory(device, limits);
    if (probes.card) {
        simulate(*probes.card, limits);
    }
    limits.image_bytes = std::min<std::size_t>(vulkan11.maxMemoryAllocationSize,
                                               std::ranges::max(limits.heap_budgets));
    limits.buffer_bytes = std::min<std::size_t>(vulkan13.maxBufferSize, limits.image_bytes);
    if (probes.strict) {
        tighten(limits);
    }
    limits.storage_range = probes.storage_range.value_or(limits.storage_range);
    if (all.properties.deviceType == vk::PhysicalDeviceType::eCpu && !probes.card) {
        suit_software(limits);
    }
    return limits;
}

} // namespace stillframe::vulkan
