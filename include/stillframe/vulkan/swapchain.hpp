#pragma once

/// \file
/// Drawing into a window that the host has opened, with SDL, GLFW or anything else.

#include <stillframe/vulkan/interop.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace stillframe::vulkan {

/// How to reach a host's window. It is used only during `Swapchain::create`.
struct HostWindow {
    /// Writes a new surface, as `SDL_Vulkan_CreateSurface` and `glfwCreateWindowSurface` do, or
    /// leaves it null if it cannot. The swapchain destroys the surface.
    std::function<void(VkInstance, VkSurfaceKHR*)> create_surface;
    /// The instance extensions that it needs. With none, it gets those of every window system that
    /// the drivers know.
    std::vector<const char*> extensions;
};

/// A renderer, and the images that it shows on one window. It acquires and presents them, and makes
/// new ones when the window changes.
///
///     lens.size = swapchain.resize(window_pixels);
///     // Give the camera that lens, and prepare a frame.
///     swapchain.draw(frame, {{.camera = camera, .target = swapchain.target()}});
///
/// Use it and its renderer from one thread at a time, except where a call says otherwise. Destroy
/// it before the window. One that has been moved from may only be assigned to or destroyed.
class Swapchain {
public:
    /// Opens the best device that can show on the window. Fails as `Renderer::create` does, and
    /// with `NoDevice` if the host makes no surface.
    [[nodiscard]] static Result<Swapchain> create(const HostWindow& window,
                                                  const RendererSettings& settings = {});
    /// On the host's device, which must have `VK_KHR_swapchain` enabled, and whose queue must be
    /// able to present there. The surface stays the host's, and must outlive the swapchain.
    [[nodiscard]] static Result<Swapchain> adopt(const HostDevice& host, VkSurfaceKHR surface,
                                                 const RendererSettings& settings = {});
    Swapchain(Swapchain&&) noexcept;
    Swapchain& operator=(Swapchain&&) noexcept;
    /// Waits for the device. The renderer's images and read-backs may outlive it.
    ~Swapchain();

    /// Its renderer, for warm-ups, images, read-backs and figures. Only the swapchain itself can
    /// draw into `target`.
    [[nodiscard]] Renderer& renderer() const;

    /// Reports the window's size in pixels, which is zero while it is minimised, and returns
    /// `size`. Repeating the last report changes nothing, so it may be called for every frame.
    ///
    /// This, `size`, `target` and `set_vsync` are safe on any thread, and never wait for the
    /// device.
    Extent resize(Extent pixels);
    /// What the next frame must fit in. That is the size last reported, unless a frame has since
    /// found the surface to have another. Before any report it is the surface's, or 1280 × 720.
    [[nodiscard]] Extent size() const;
    /// The window as it is now, for any number of a frame's outputs. What they leave uncovered is
    /// cleared. It goes stale when `size` changes, and is stale while there are no pixels.
    [[nodiscard]] Target target() const;
    /// Vertical sync starts on. With it off, frames do not wait for the display if the driver
    /// allows that, and may tear.
    void set_vsync(bool on);

    /// As `Renderer::draw`, and then presents if any output has the window as its target. That
    /// waits for a free image, and for any `device_delay`. It gives false, and draws nothing, if
    /// the window is minimised or a target has gone stale: go on to the next frame.
    [[nodiscard]] Result<bool> draw(const Snapshot& frame, const Outputs& outputs);

    // A swapchain is a consumer for a `Publisher`, in place of its renderer. Where `draw` gives
    // false, these fail with `StaleTarget`.

    using Payload = Outputs;
    /// As `Renderer::preflight`. Where `draw` would return false, it fails with `StaleTarget`.
    [[nodiscard]] Result<std::vector<ImageRef>> preflight(const Snapshot& frame,
                                                          const Outputs& outputs) const;
    /// Draws and presents a frame that has passed `preflight`, which returned `images`. Where
    /// `draw` would return false, it fails with `StaleTarget`.
    [[nodiscard]] Result<> consume(const Snapshot& frame, const Outputs& outputs,
                                   const std::vector<ImageRef>& images);

private:
    class State;
    explicit Swapchain(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace stillframe::vulkan
