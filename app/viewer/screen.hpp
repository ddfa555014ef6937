#pragma once

#include "viewer/ui_frame.hpp"
#include "viewer/window.hpp"

#include <stillframe/vulkan/renderer.hpp>

#include <chrono>
#include <memory>

namespace stillframe::app {

/// The device's side of a window: a renderer, the swapchain and the UI's pass. Open and destroy it
/// on the main thread, within the life of the window and once Dear ImGui has its fonts. In between,
/// draw and present on one thread at a time.
class Screen {
public:
    /// With `validate`, `on_message` must be set.
    [[nodiscard]] static Result<Screen> open(const Window& window,
                                             const vulkan::RendererSettings& settings);
    Screen(Screen&&) noexcept;
    /// Waits for the device.
    ~Screen();

    [[nodiscard]] vulkan::Renderer& renderer() const;

    /// Draws the frame's first camera at the top left of the window's next image. Fails with
    /// `StaleTarget` if the window is not of that `size`.
    ///
    /// Vulkan forbids presenting behind a submission that is being held back, and waiting for each
    /// would keep the upload ring empty. So under a `delay` a burst of frames, long enough to
    /// overrun the ring, is held back and drawn off screen. Then one is let through, and shown.
    [[nodiscard]] Result<> draw(const Snapshot& frame, Extent size,
                                std::chrono::milliseconds delay);
    /// Paints the UI over what was just drawn and shows it, unless that was held back.
    [[nodiscard]] Result<> present(const UiFrame& ui);

private:
    struct State;
    explicit Screen(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace stillframe::app
