#pragma once

#include "viewer/ui_frame.hpp"
#include "viewer/window.hpp"

#include <stillframe/vulkan/swapchain.hpp>

#include <chrono>
#include <vector>

namespace stillframe::app {

/// The consumer that draws a frame and its UI into the window. Open and destroy it on the main
/// thread, within the life of the window and once Dear ImGui has its fonts.
class Screen {
public:
    struct Payload {
        vulkan::Outputs outputs;
        std::chrono::milliseconds device_delay{0};
    };

    [[nodiscard]] static Result<Screen> open(const Window& window,
                                             const vulkan::RendererSettings& settings);

    [[nodiscard]] vulkan::Swapchain& swapchain() { return swapchain_; }
    [[nodiscard]] vulkan::Renderer& renderer() const { return swapchain_.renderer(); }

    /// Sets the frame's cameras side by side in the window as it is now, with the UI over them all.
    /// Safe on any thread.
    [[nodiscard]] vulkan::Outputs lay_out(const Snapshot& frame, UiFrame ui) const;

    [[nodiscard]] Result<std::vector<vulkan::ImageRef>> preflight(const Snapshot& frame,
                                                                  const Payload& payload) const {
        return swapchain_.preflight(frame, payload.outputs);
    }
    /// A swapchain waits out a delay before it presents, which would keep the upload ring empty. So
    /// under a delay a burst of frames, long enough to overrun the ring, is held back and drawn off
    /// screen. Then one is let through, and shown.
    [[nodiscard]] Result<> consume(const Snapshot& frame, const Payload& payload,
                                   const std::vector<vulkan::ImageRef>& images);

private:
    Screen(vulkan::Swapchain swapchain, TextureRef atlas, std::uint32_t burst)
        : swapchain_(std::move(swapchain)), atlas_(std::move(atlas)), burst_(burst) {}

    [[nodiscard]] Result<> draw_held(const Snapshot& frame, std::chrono::milliseconds delay);

    vulkan::Swapchain swapchain_;
    TextureRef atlas_;
    std::uint32_t burst_;
    std::uint32_t held_ = 0;  ///< Frames that were held back since one was last shown.
    vulkan::ImageRef unseen_; ///< Where those are drawn.
};

} // namespace stillframe::app
