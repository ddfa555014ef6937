#include "viewer/screen.hpp"

#include "common/fail.hpp"
#include "viewer/ui_pass.hpp"

#include <SDL.h>
#include <SDL_vulkan.h>

namespace stillframe::app {

Result<Screen> Screen::open(const Window& window, const vulkan::RendererSettings& settings) {
    std::string refusal;
    vulkan::HostWindow host{[&](VkInstance instance, VkSurfaceKHR* surface) {
        if (SDL_Vulkan_CreateSurface(window.handle(), instance, surface) == SDL_FALSE) {
            refusal = SDL_GetError();
        }
    }};
    unsigned count = 0;
    SDL_Vulkan_GetInstanceExtensions(window.handle(), &count, nullptr);
    host.extensions.resize(count);
    SDL_Vulkan_GetInstanceExtensions(window.handle(), &count, host.extensions.data());

    Result<vulkan::Swapchain> swapchain = vulkan::Swapchain::create(host, settings);
    if (!refusal.empty()) {
        return fail(ErrorCode::NoDevice, "cannot draw into a window: {}", refusal);
    }
    STILLFRAME_TRY(swapchain);
    return font_atlas().map([&](const TextureRef& atlas) {
        return Screen(*std::move(swapchain), atlas, 2 * settings.frames_in_flight);
    });
}

vulkan::Outputs Screen::lay_out(const Snapshot& frame, UiFrame ui) const {
    const auto shared = std::make_shared<const UiFrame>(std::move(ui));
    const vulkan::Target window = swapchain_.target();
    vulkan::Outputs outputs;
    glm::uvec2 offset{0};
    for (const View& view : frame.cameras()) {
        outputs.push_back({.camera = view.camera,
                           .target = window,
                           .offset = offset,
                           .passes = {ui_pass(shared, atlas_, offset)}});
        offset.x += view.size.width;
    }
    return outputs;
}

Result<> Screen::consume(const Snapshot& frame, const Payload& payload,
                         const std::vector<vulkan::ImageRef>& images) {
    if (payload.device_delay.count() > 0 && held_ < burst_) {
        return draw_held(frame, payload.device_delay);
    }
    if (std::exchange(held_, 0) > 0) {
        STILLFRAME_TRY(renderer().wait_idle());
    }
    renderer().set_device_delay({});
    return swapchain_.consume(frame, payload.outputs, images);
}

Result<> Screen::draw_held(const Snapshot& frame, std::chrono::milliseconds delay) {
    const View& view = frame.cameras().front();
    if (!unseen_ || unseen_->size() != view.size) {
        STILLFRAME_TRY(renderer().create_image(view.size).map(
            [&](const vulkan::ImageRef& image) { unseen_ = image; }));
    }
    renderer().set_device_delay(delay);
    return renderer().draw(frame, {{view.camera, unseen_}}).map([&] { ++held_; });
}

} // namespace stillframe::app
