#pragma once

#include <stillframe/vulkan/renderer.hpp>

namespace stillframe::bench {

/// The Vulkan renderer with default settings, doing all its work on the CPU and none on the device.
/// It records real commands, but each submission loses them on its way to the driver.
class DryRenderer {
public:
    DryRenderer();

    /// Draws the camera into an image of its size, from the next frame on.
    void show(CameraId camera, Extent size);
    /// Throws if the submission reached the driver whole. No query runs, so answer the frame's
    /// occlusion tests before the next frame: a frame takes only its first answers.
    void draw(const Snapshot& frame);
    /// Lets the device finish, but leaves the next frame to collect it, as in a running game.
    void wait_for_device() const;

private:
    vulkan::Renderer renderer_;
    vulkan::Outputs outputs_;
};

} // namespace stillframe::bench
