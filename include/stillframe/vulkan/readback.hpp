#pragma once

#include <stillframe/frame/contents.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace stillframe::vulkan {

/// Pixels in the host's own memory.
struct Picture {
    Extent size;
    std::vector<std::uint8_t> rgba; ///< sRGB, top row first; alpha is not premultiplied.
};

/// What the device drew for one output. The spans point into mapped memory, which stays for as long
/// as any copy of this does, on any thread. Rows run from the top with no padding, and a channel
/// that was not asked for is empty.
///
/// Depth, normals and objects are of the nearest surface at each pixel's centre, blended ones
/// included. Decals and debug draws are not among them.
struct Readback {
    FrameId frame;
    double time = 0.0; ///< The frame's simulation time.
    CameraId camera;
    std::uint32_t view = 0; ///< In that frame's views.
    Extent size;

    std::span<const std::uint8_t> rgba; ///< As in `Picture`.
    std::span<const float> depth;       ///< Metres along the camera's axis; infinity for nothing.
    std::span<const glm::vec4> normals; ///< In world axes, with a `w` of 1; all zero for nothing.
    /// For each pixel, an index into `instances`, or `no_index` for nothing.
    std::span<const std::uint32_t> objects;
    /// The frame's instances, which give object, part and user data. They come with `objects`.
    std::span<const Instance> instances;

    std::shared_ptr<const void> owner;
};

} // namespace stillframe::vulkan
