#include "viewer/screen.hpp"

#include "viewer/overlay.hpp"
#include "vulkan/device/errors.hpp"

namespace stillframe::app {

using vulkan::or_raise;

struct Screen::State {
    State(const Window& window, const vulkan::RendererSettings& settings)
        : gpu(window, settings.device),
          // With a turn to spare, it is the upload ring that holds the thread back.
          overlay(gpu, settings.frames_in_flight + 1),
          renderer(or_raise(vulkan::adopt_device(gpu.host(), settings))),
          burst(2 * settings.frames_in_flight) {}

    ~State() {
        renderer.set_device_delay({});
        // A device that is lost is as idle as it will ever be.
        static_cast<void>(vulkan::attempt([this] { retire_acquire(); }));
        static_cast<void>(renderer.wait_idle());
        static_cast<void>(vkDeviceWaitIdle(*gpu.device));
    }

    /// Waits, on the device, for an image that was acquired and never drawn into. Only then may its
    /// semaphore be used again, or destroyed.
    void retire_acquire() {
        if (!acquire_waits.empty()) {
            const vk::SemaphoreSubmitInfo wait{.semaphore = acquire_waits.front().semaphore,
                                               .stageMask = vulkan::Stage::eAllCommands};
            gpu.drawing_queue.submit2(
                vk::SubmitInfo2{.waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = &wait});
            acquire_waits.clear();
        }
    }

    void fit_swapchain(Extent size) {
        if (swapchain && swapchain->size() == size && !swapchain->outdated()) {
            return;
        }
        or_raise(renderer.wait_idle());
        retire_acquire();
        gpu.device.waitIdle();
        const std::unique_ptr<Swapchain> old = std::move(swapchain);
        swapchain = std::make_unique<Swapchain>(gpu, renderer, overlay.pass(), size, old.get());
    }

    void draw_held(const Snapshot& frame, std::chrono::milliseconds delay) {
        const View& view = frame.cameras().front();
        if (!unseen || unseen->size() != view.size) {
            unseen = or_raise(renderer.create_image(view.size));
        }
        renderer.set_device_delay(delay);
        or_raise(renderer.draw(frame, {{view.camera, unseen}}));
        ++held;
    }

    void draw_shown(const Snapshot& frame, Extent size) {
        if (std::exchange(held, 0) > 0) {
            or_raise(renderer.wait_idle());
        }
        renderer.set_device_delay({});
        fit_swapchain(size);
        // An image that was drawn into and not shown is still ours, and is drawn over.
        if (swapchain->acquired() == nullptr) {
            const vk::Semaphore available = overlay.await_turn();
            swapchain->acquire(available);
            acquire_waits.push_back(vk::SemaphoreSubmitInfo{
                .semaphore = available, .stageMask = vulkan::Stage::eAllCommands});
        }
        const vulkan::Output output{frame.cameras().front().camera, swapchain->acquired()->target};
        or_raise(vulkan::draw(renderer, frame, {output}, {.wait = acquire_waits}));
        acquire_waits.clear();
    }

    void present(const UiFrame& ui) {
        if (held == 0) {
            overlay.submit(ui, *swapchain);
            swapchain->present();
        }
    }

    WindowDevice gpu;
    Overlay overlay;
    std::unique_ptr<Swapchain> swapchain;
    vulkan::Renderer renderer;
    /// The acquired image's semaphore, until a submission has waited for it.
    std::vector<VkSemaphoreSubmitInfo> acquire_waits;

    const std::uint32_t burst;
    std::uint32_t held = 0;  ///< Frames that were held back since one was last shown.
    vulkan::ImageRef unseen; ///< Where those are drawn.
};

Screen::Screen(std::unique_ptr<State> state) : state_(std::move(state)) {}
Screen::Screen(Screen&&) noexcept = default;
Screen::~Screen() = default;

Result<Screen> Screen::open(const Window& window, const vulkan::RendererSettings& settings) {
    return vulkan::attempt([&] { return Screen(std::make_unique<State>(window, settings)); });
}

vulkan::Renderer& Screen::renderer() const {
    return state_->renderer;
}

Result<> Screen::draw(const Snapshot& frame, Extent size, std::chrono::milliseconds delay) {
    if (delay.count() > 0 && state_->held < state_->burst) {
        return vulkan::attempt([&] { state_->draw_held(frame, delay); });
    }
    return vulkan::attempt([&] { state_->draw_shown(frame, size); });
}

Result<> Screen::present(const UiFrame& ui) {
    return vulkan::attempt([&] { state_->present(ui); });
}

} // namespace stillframe::app
