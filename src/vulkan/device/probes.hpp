#pragma once

// The seams through which tests make a healthy device behave like a sick, slow or strict one.

#include <stillframe/vulkan/renderer.hpp>

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

namespace stillframe::vulkan {

enum class DeviceCall : std::uint8_t {
    Allocate, ///< Memory, or a pool, view, sampler or pipeline.
    Submit,
    Wait,
};

enum class Fault : std::uint8_t {
    None,
    OutOfMemory,
    DeviceLost,
    /// A wait returns at once as if its fence had completed, which leaves the ring ungated.
    SkipWait,
};

/// A discrete GPU, in bytes. The host cannot map its video memory.
struct SimulatedCard {
    std::size_t video_memory = 0;
    std::size_t system_memory = std::size_t{2} << 30;
    /// Its driver refuses a larger block of video memory, as when the heap is fragmented.
    std::size_t largest_block = std::numeric_limits<std::size_t>::max();
};

struct Probes {
    /// Asked before each such call, on the thread that makes it.
    std::function<Fault(DeviceCall)> before;
    /// As on the least forgiving GPU: alignments of 256, small limits, and mapped memory whose
    /// bytes cross to and from the device only when they are flushed or invalidated.
    bool strict = false;
    /// It has only the features that the renderer requires, and no timestamps.
    bool bare = false;
    std::optional<SimulatedCard> card;
    /// The most that one storage buffer can bind, so that a small scene is past it.
    std::optional<std::size_t> storage_range;
};

[[nodiscard]] Result<Renderer> create_probed(const RendererSettings& settings, Probes probes);

/// Submissions with later fences do not start until they are let go, by a later call with a higher
/// fence, or by `release_queue`. Both are safe on any thread. Destroying the renderer releases it.
void hold_queue_after(Renderer& renderer, std::uint64_t fence);
void release_queue(Renderer& renderer);

} // namespace stillframe::vulkan
