#include "viewer/window.hpp"

#include "common/fail.hpp"

#include <SDL.h>
#include <SDL_vulkan.h>

#include <algorithm>
#include <string_view>

namespace stillframe::app {
namespace {

bool environment_has(const char* name) {
    const char* value = SDL_getenv(name);
    return value != nullptr && *value != '\0';
}

Result<> connect_to_display() {
#ifdef __linux__
    // Left to itself, SDL falls back on a driver whose windows nobody can see.
    SDL_SetHint(SDL_HINT_VIDEODRIVER, environment_has("WAYLAND_DISPLAY") ? "x11,wayland" : "x11");
#endif
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        const Failure failure =
            fail(ErrorCode::NoDevice,
                 "there is no display to open a window on ({}): check DISPLAY, or draw to a file "
                 "with `stillframe render` or `stillframe demo`",
                 SDL_GetError());
        SDL_Quit();
        return failure;
    }
    return {};
}

} // namespace

Result<Window> Window::open(Extent size) {
    STILLFRAME_TRY(connect_to_display());
    Window window;
    window.handle_.reset(
        SDL_CreateWindow("Stillframe", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         static_cast<int>(size.width), static_cast<int>(size.height),
                         SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    if (!window.handle_) {
        const Failure failure =
            fail(ErrorCode::NoDevice,
                 "cannot open a Vulkan window ({}): is a driver installed? On Debian and Ubuntu "
                 "the package is mesa-vulkan-drivers",
                 SDL_GetError());
        SDL_Quit();
        return failure;
    }
    return window;
}

void Window::Close::operator()(SDL_Window* window) const {
    SDL_DestroyWindow(window);
    SDL_Quit();
}

Extent Window::pixels() const {
    glm::ivec2 size{0};
    if ((SDL_GetWindowFlags(handle()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) == 0) {
        SDL_Vulkan_GetDrawableSize(handle(), &size.x, &size.y);
    }
    return {static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)};
}

float Window::density() const {
    int units = 0;
    int drawable = 0;
    SDL_GetWindowSize(handle(), &units, nullptr);
    SDL_Vulkan_GetDrawableSize(handle(), &drawable, nullptr);
    return static_cast<float>(std::max(drawable, 1)) / static_cast<float>(std::max(units, 1));
}

std::chrono::microseconds Window::refresh_period() const {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(handle()), &mode);
    return std::chrono::microseconds(1'000'000 / std::max(mode.refresh_rate, 60));
}

} // namespace stillframe::app
