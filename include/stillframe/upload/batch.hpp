#pragma once

#include <stillframe/upload/lease.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace stillframe {

/// One array of a batch: the transforms, say, or the material bytes.
struct BatchPart {
    std::span<const std::byte> bytes;
    std::size_t alignment = 16; ///< A power of two.
};

/// One character's joints among a frame's palettes.
struct PaletteRun {
    /// The same for this palette in every frame, and for no other. For a snapshot's `Palette` that
    /// takes the scene generation, the object, the model and the skin.
    std::array<std::uint64_t, 4> name{};
    std::uint32_t first_joint = 0;
    std::uint32_t joint_count = 0;
};

/// A frame's palettes, and whose they are.
struct PaletteBatch {
    std::span<const std::byte> joints;
    /// Needed only under `UploadPolicy::Reuse`. Palettes that are given none are never reused.
    std::span<const PaletteRun> runs;
    std::size_t joint_bytes = 48;
    std::size_t alignment = 16; ///< A power of two.
};

/// Where the device will find a frame's palettes.
struct PaletteSlice {
    Lease lease;
    /// Empty, unless the lease is `reused`: an earlier frame may have laid its palettes out in
    /// another order, so this gives each run's first joint within the lease. It is good until the
    /// recording's next upload.
    std::span<const std::uint32_t> first_joints;
};

} // namespace stillframe
