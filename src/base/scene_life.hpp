#pragma once

#include <atomic>
#include <cstdint>

namespace stillframe {

/// One generation of a scene shares this with its snapshots. Renderers watch it to learn when no
/// more of those can come.
struct SceneLife {
    /// The cameras whose flow some renderer follows. While there are any, every frame holds the
    /// whole scene, since whatever is out of view may be in view in the next.
    std::atomic<std::uint32_t> followed_cameras{0};
};

} // namespace stillframe
