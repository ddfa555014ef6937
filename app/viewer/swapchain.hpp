#pragma once

#include "viewer/window_device.hpp"

#include <optional>
#include <vector>

namespace stillframe::app {

/// The picture is drawn upright, so a display that is turned is left to the window system, unless
/// that cannot do it.
[[nodiscard]] vk::SurfaceTransformFlagBitsKHR
choose_transform(const vk::SurfaceCapabilitiesKHR& can);

/// A window's images at one size. It fails by throwing: with `StaleTarget` if the window has
/// outgrown it. The device must be idle when it is destroyed.
class Swapchain {
public:
    struct Image {
        vk::raii::ImageView view;
        vk::raii::Framebuffer framebuffer; ///< For the overlay.
        vk::raii::Semaphore finished;      ///< To be signalled before it is presented.
        vulkan::ImageRef target;           ///< For the renderer.
    };

    /// `old` may be null. It can acquire nothing afterwards, even if this fails.
    Swapchain(const WindowDevice& gpu, vulkan::Renderer& renderer, vk::RenderPass overlay,
              Extent size, const Swapchain* old);

    /// The image that has been acquired and not yet presented, or null.
    [[nodiscard]] const Image* acquired() const { return index_ ? &images_[*index_] : nullptr; }
    /// `available` is signalled once the image may be drawn into.
    void acquire(vk::Semaphore available);
    void present();

    [[nodiscard]] Extent size() const { return size_; }
    /// Whether the window system has asked for a new one.
    [[nodiscard]] bool outdated() const { return outdated_; }

private:
    [[nodiscard]] bool asks_for_another(vk::Result result) const;

    const WindowDevice& gpu_;
    Extent size_;
    bool turned_ = false; ///< Whether the window system turns each image.
    vk::raii::SwapchainKHR handle_{nullptr};
    std::vector<Image> images_;
    std::optional<std::uint32_t> index_;
    bool outdated_ = false;
};

} // namespace stillframe::app
