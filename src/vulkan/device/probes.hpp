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

/// A discrete GPU. Its three heaps come first, in bytes.
struct SimulatedCard {
    std::size_t video_memory = 0; ///< The host cannot map it.
    std::size_t system_memory = std::size_t{2} << 30;
    std::size_t mappable_memory = 0; ///< The window of video memory that the host can write.
    /// Its driver refuses a larger block of video memory, as when the heap is fragmented.
    std::size_t largest_block = std::numeric_limits<std::size_t>::max();
};

/// Each has blocks of its own. All but those for images are covered by one buffer, so that a
/// "buffer" is only a range, and meshes that share a block can share a draw call.
enum class MemoryUse : std::uint8_t {
    Geometry,
    Images,
    Staging, ///< The host writes it, and the device copies from it once.
    Frame,   ///< The host writes it, and shaders read it where it is.
    Readback,
};

struct Probes {
    /// Asked before each such call, on the thread that makes it.
    std::function<Fault(DeviceCall)> before;
    /// Told of each block that the driver is asked for, and of its heap.
    std::function<void(MemoryUse, std::uint32_t)> on_block;
    /// Told of each image that a render pass draws into, and of whether it is stored.
    std::function<void(bool is_depth, bool stored)> on_attachment;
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

/// Whether it makes the choices that suit a processor, and not a GPU.
[[nodiscard]] bool is_software(Renderer& renderer);

/// Submissions with later fences do not start until they are let go, by a later call with a higher
/// fence, or by `release_queue`. Both are safe on any thread. Destroying the renderer releases it.
void hold_queue_after(Renderer& renderer, std::uint64_t fence);
void release_queue(Renderer& renderer);

} // namespace stillframe::vulkan
