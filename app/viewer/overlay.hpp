#pragma once

#include "viewer/swapchain.hpp"
#include "viewer/ui_painter.hpp"

#include <vector>

namespace stillframe::app {

/// The pass that paints the UI over the picture, and leaves the image ready to present. It needs a
/// Dear ImGui context whose fonts are chosen. It fails by throwing, and the device must be idle
/// when it is destroyed.
class Overlay {
public:
    /// `turns` is how many of its submissions may be on the device at once.
    Overlay(const WindowDevice& gpu, std::uint32_t turns);

    [[nodiscard]] vk::RenderPass pass() const { return *pass_; }

    /// Waits until the device has left the next turn's resources. Gives that turn's semaphore, for
    /// acquiring an image: the same wait shows that it is free.
    [[nodiscard]] vk::Semaphore await_turn() const;
    /// Paints on the acquired image, and ends the turn.
    void submit(const UiFrame& ui, const Swapchain& swapchain);

private:
    struct Turn {
        vk::raii::CommandBuffer commands;
        vk::raii::Fence done;
        vk::raii::Semaphore image_available;
        MappedBuffer geometry;
    };

    const WindowDevice& gpu_;
    vk::raii::RenderPass pass_;
    vk::raii::CommandPool pool_;
    UiPainter painter_;
    std::vector<Turn> turns_;
    std::size_t turn_ = 0;
};

} // namespace stillframe::app
