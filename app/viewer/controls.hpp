#pragma once

#include <stillframe/extract/preparer.hpp>
#include <stillframe/publish/frame_queue.hpp>
#include <stillframe/upload/ring.hpp>

#include <cstddef>
#include <cstdint>

namespace stillframe::app {

enum class CameraMode : std::uint8_t { Orbit, Fly, Tour };

/// What the user has chosen about the thing on show. Another subject starts afresh.
struct Direction {
    CameraMode camera = CameraMode::Orbit;
    bool playing = true;
    double time = 0;
    std::uint32_t clip = no_index;
    bool rebuilding = false;
    bool frozen = false;
    bool shows_culled = false; ///< While frozen, in place of what was kept.

    // Each of these happens once.
    bool cut = false;
    bool home = false;
    bool focus = false;
};

/// What the user has chosen about the engine and the window.
struct Controls {
    PreparerSettings preparer;
    QueuePolicy queue = QueuePolicy::Wait;
    UploadPolicy upload = UploadPolicy::Wait;
    int device_delay = 0; ///< In milliseconds.
    std::size_t page = 0; ///< Of the side panel: the figures, and then each of a file's outlines.
    bool muted = false;
    bool panels = true;
};

} // namespace stillframe::app
