#pragma once

#include "vulkan/device/device.hpp"
#include "vulkan/device/errors.hpp"

#include <stillframe/upload/palette_cache.hpp>

#include <memory_resource>
#include <vector>

namespace stillframe::vulkan {

/// One frame's way through the upload ring. The first call waits for the device, if the policy
/// says to.
class FrameUpload {
public:
    struct Room {
        Descriptor range;
        std::span<std::byte> bytes; ///< To be written, and never read.
    };

    /// Begins the recordings of the submission that will signal `fence`.
    FrameUpload(UploadRing& ring, PaletteCache& palettes, Fence fence, const Limits& limits)
        : recording_(or_raise(ring.begin(fence))), cache_(palettes),
          poses_(or_raise(palettes.ring().begin(fence))), policy_(ring.settings().policy),
          limits_(limits) {}

    [[nodiscard]] Room room(std::size_t size);
    /// For a shader to read. Its range is rounded up, so that from frame to frame it is mostly the
    /// same, and so is the next one's offset: then their descriptor sets serve again. Fails, naming
    /// `what` it holds, if it is more than the device can bind.
    [[nodiscard]] Room table(std::size_t size, const char* what);
    [[nodiscard]] Descriptor table(std::span<const std::byte> bytes, const char* what);

    /// Sends the frame's palettes, unless earlier ones stand in for them. It must have some.
    [[nodiscard]] Descriptor palettes(const Snapshot& frame, std::pmr::memory_resource& arena);
    /// Where the palette that starts at that joint of the snapshot's has gone.
    [[nodiscard]] std::uint32_t first_joint(std::uint32_t in_frame) const {
        return reused_joints_.empty() || in_frame == no_index ? in_frame : reused_joint(in_frame);
    }

    [[nodiscard]] bool reused_palettes() const { return !reused_joints_.empty(); }

    /// After the last write.
    void flush();
    /// As soon as the device has the frame. Without it, all that was leased is given back.
    void submit();

    [[nodiscard]] std::size_t byte_size() const { return bytes_; }
    [[nodiscard]] const Lease& latest() const { return latest_; }

private:
    [[nodiscard]] std::uint32_t reused_joint(std::uint32_t in_frame) const;

    Recording recording_;
    PaletteCache& cache_;
    Recording poses_; ///< It stays empty unless the policy is `Reuse`.
    UploadPolicy policy_;
    const Limits& limits_;
    Lease latest_;
    std::size_t bytes_ = 0;
    std::span<const Palette> palette_table_;
    std::span<const std::uint32_t> reused_joints_;
};

} // namespace stillframe::vulkan
