#pragma once

#include "vulkan/device/queue.hpp"
#include "vulkan/window/window_device.hpp"

#include <optional>
#include <vector>

namespace stillframe::vulkan {

/// A window's images at one size, and the semaphores that pass them to the renderer and back.
class ImageChain {
public:
    /// `size` must be what `choose_extent` gave. `old` may be null; it can acquire nothing
    /// afterwards, even if this fails.
    ImageChain(const WindowDevice& window, Queue& queue, const vk::SurfaceCapabilitiesKHR& can,
               Extent size, bool vsync, const ImageChain* old);
    ImageChain(const ImageChain&) = delete;
    ImageChain& operator=(const ImageChain&) = delete;
    /// Waits for the queues, so none of their submissions may be held.
    ~ImageChain();

    /// Whether it is of that kind, and the window system has not asked for another.
    [[nodiscard]] bool serves(Extent size, bool vsync) const {
        return size == size_ && vsync == vsync_ && !outdated_;
    }

    /// The image to draw into, or null if the chain is out of date. Until it has been presented it
    /// is the same one, so a frame that fails leaves it to the next.
    [[nodiscard]] ImageRef acquire();
    /// For the submission that draws into that image.
    [[nodiscard]] HostSemaphores semaphores() const { return {{&wait_, 1}, {&signal_, 1}}; }
    /// Call it right after that submission.
    void present();

private:
    struct Entry {
        vk::raii::ImageView view;
        vk::raii::Semaphore drawn; ///< It is free again once its image has been acquired again.
        ImageRef image;
    };
    struct Turn {
        vk::raii::Semaphore available;
        std::uint64_t fence = 0; ///< Of the submission that last waited for it.
    };

    /// Takes in what an acquire or a present gave, and says whether it did its job.
    bool note(vk::Result result, const char* call);

    const WindowDevice& window_;
    Queue& queue_;
    Extent size_;
    bool vsync_;
    bool turned_; ///< Whether the window system turns each image.
    bool outdated_ = false;
    vk::raii::SwapchainKHR handle_;
    std::vector<Entry> entries_;
    std::vector<Turn> turns_;
    std::size_t turn_ = 0;
    std::optional<std::uint32_t> acquired_;
    VkSemaphoreSubmitInfo wait_{};
    VkSemaphoreSubmitInfo signal_{};
};

} // namespace stillframe::vulkan
