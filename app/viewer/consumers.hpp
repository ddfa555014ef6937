#pragma once

// The two consumers that paint on the window. The third is in sound.hpp.

#include "viewer/screen.hpp"

#include <stillframe/publish/target.hpp>

#include <chrono>
#include <memory>

namespace stillframe::app {

/// Draws the frame's first camera into the window.
class PictureConsumer {
public:
    struct Payload {
        TargetBinding window;
        std::chrono::milliseconds device_delay{0};
    };

    explicit PictureConsumer(std::shared_ptr<Screen> screen) : screen_(std::move(screen)) {}

    /// Makes the window a new target, so the frames that were sealed for the old one fail
    /// preflight. With no pixels, all do. Safe on any thread, as `binding` is.
    void resize(Extent size) { window_.replace(screen_, size); }
    [[nodiscard]] TargetBinding binding() const { return window_.binding(); }

    [[nodiscard]] Result<std::shared_ptr<Screen>> preflight(const Snapshot& frame,
                                                            const Payload& payload) const {
        return screen_->renderer()
            .preflight(frame, {{.camera = frame.cameras().front().camera}})
            .and_then([&](const auto& /*images*/) { return window_.hold(payload.window); });
    }

    [[nodiscard]] static Result<> consume(const Snapshot& frame, const Payload& payload,
                                          std::shared_ptr<Screen>& screen) {
        return screen->draw(frame, payload.window.size, payload.device_delay);
    }

private:
    std::shared_ptr<Screen> screen_;
    TargetSlot<Screen> window_;
};

/// Paints the panels over the picture, and shows the result. It must come after the picture.
class UiConsumer {
public:
    using Payload = UiFrame;

    explicit UiConsumer(Screen& screen) : screen_(screen) {}

    [[nodiscard]] static Result<> preflight(const Snapshot& /*frame*/, const UiFrame& /*ui*/) {
        return {};
    }
    [[nodiscard]] Result<> consume(const Snapshot& /*frame*/, const UiFrame& ui) {
        return screen_.present(ui);
    }

private:
    Screen& screen_;
};

} // namespace stillframe::app
