#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/base/math.hpp>

#include <chrono>
#include <memory>

struct SDL_Window;

namespace stillframe::app {

/// A resizable window that Vulkan can draw into. It belongs to the main thread.
class Window {
public:
    /// Fails with `NoDevice` if there is no display, or no Vulkan driver that can show on it.
    [[nodiscard]] static Result<Window> open(Extent size);

    [[nodiscard]] SDL_Window* handle() const { return handle_.get(); }
    /// Zero while it is minimised or hidden.
    [[nodiscard]] Extent pixels() const;
    /// How many pixels there are to one of the units that the pointer moves in.
    [[nodiscard]] float density() const;
    [[nodiscard]] std::chrono::microseconds refresh_period() const;

private:
    struct Close {
        void operator()(SDL_Window* window) const;
    };

    std::unique_ptr<SDL_Window, Close> handle_;
};

} // namespace stillframe::app
