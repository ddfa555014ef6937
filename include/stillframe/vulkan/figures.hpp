#pragma once

#include <stillframe/upload/ring.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace stillframe::vulkan {

/// A submission that the device has not been seen to finish, and the ring slot that it reads.
struct FrameInFlight {
    std::uint64_t sequence = 0; ///< The snapshot's.
    std::uint64_t fence = 0;
    std::uint32_t slot = 0;
    std::uint64_t slot_generation = 0;
};

/// Device memory as it stands, in bytes. The upload ring's pages are in `UploadFigures`.
struct DeviceMemoryFigures {
    std::size_t meshes = 0;      ///< Each version once.
    std::size_t textures = 0;    ///< Each version once, with its mipmaps.
    std::size_t attachments = 0; ///< Scene, depth and shadow images, which frames share.
    std::size_t readbacks = 0;   ///< Asked for and not yet taken.
    std::size_t allocated = 0;   ///< All that the renderer has from the driver.
    std::size_t allocations = 0; ///< How many blocks that is.
    std::size_t displaced = 0;   ///< What of it lies in slower memory, for lack of room.
    std::size_t instances = 0;   ///< Blocks, materials, and what each view makes of them.
};

/// The device's own milliseconds, summed over the frames that it has finished. All stay zero on a
/// device that has no timestamps.
struct DeviceTimes {
    std::uint64_t frames = 0;
    double submission = 0.0; ///< From each frame's first command to its last: all of the below.
    double upload = 0.0;     ///< Copies, mipmaps, and the expansion of entries.
    double shadow = 0.0;
    double scene = 0.0;
    double occlusion = 0.0;
    double decal = 0.0;
    double finish = 0.0; ///< With the targets' clears and the copies of colour read-backs.
    double inspect = 0.0;
    double passes = 0.0; ///< The host's own, with the bloom and FXAA.
};

/// A renderer's statistics.
struct RendererFigures {
    /// Each submission signals the next fence, from 1.
    std::uint64_t submitted_fence = 0;
    std::uint64_t completed_fence = 0;
    std::vector<FrameInFlight> in_flight; ///< Oldest first.
    UploadFigures upload;
    DeviceMemoryFigures memory;
    DeviceTimes times;

    std::size_t resident_meshes = 0;
    std::size_t resident_textures = 0;
    std::uint64_t staged_bytes = 0;  ///< Of meshes and textures, since the renderer was made.
    std::uint64_t evicted_bytes = 0; ///< Of those, let go to make room while still alive.

    // Since the renderer was made.
    std::size_t pipelines = 0;
    std::size_t pipelines_in_frames = 0; ///< Those that a frame had to wait for.
    bool pipeline_cache_used = false;    ///< Whether the settings had one that fits.
    std::uint64_t device_allocations = 0;
    std::uint64_t descriptor_sets_written = 0;

    // Of the latest frame.
    std::size_t draws = 0;      ///< Instanced draws of the scene, in all of its views.
    std::size_t draw_calls = 0; ///< The calls that carried them.
    /// All that went to the device: its tables and entries, and what the device did not have yet.
    std::size_t upload_bytes = 0;
    std::size_t uploads_postponed = 0;  ///< Meshes and materials that the upload budget left out.
    std::size_t shadow_maps_drawn = 0;  ///< The rest had not changed.
    std::size_t shadow_maps_halved = 0; ///< Those that lost resolution to fit the atlas.
    std::size_t triangles_dropped = 0;  ///< By `drop_idle_triangles`, in all of its passes.
};

} // namespace stillframe::vulkan
