#pragma once

#include <stillframe/frame/contents.hpp>

#include <cstdint>
#include <memory>
#include <optional>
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
/// Every channel but colour is of the nearest surface at each pixel's centre, blended ones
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

    /// The low 32 bits of each pixel's `ObjectSettings::user_data`, or zero for nothing.
    std::span<const std::uint32_t> labels;
    /// How many pixels right and down each pixel's surface has moved since the frame before this
    /// one that the renderer drew for this camera: what is at p was at p - flow. The background
    /// moves as the sky does. It is zero for an object that has teleported or has taken another's
    /// slot. It is NaN where the earlier place is not known: see "Optical flow" in docs/cameras.md.
    std::span<const glm::vec2> flow;
    /// That earlier frame's time. There is none, and all flow is zero, the first time that a camera
    /// asks, after a cut, and after a change of size.
    std::optional<double> flow_since;

    /// OpenCV's camera matrix K, with pixel centres at whole numbers. The pixel (u, v) shows the
    /// point `depth * inverse(K) * (u, v, 1)` of the camera's frame. It cannot describe a
    /// `CustomProjection` that moves the eye, or whose rays are parallel and slanted.
    glm::mat3 intrinsics{1.0F};
    /// If so, K is in pixels per metre: `inverse(K) * (u, v, 1)` gives x and y, and z is the depth.
    bool orthographic = false;
    /// To the world from OpenCV's camera frame, which has +X right, +Y down and +Z ahead.
    Affine pose;
};

} // namespace stillframe::vulkan
