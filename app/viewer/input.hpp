#pragma once

#include "viewer/camera_rig.hpp"
#include "viewer/controls.hpp"

#include <SDL_events.h>

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

namespace stillframe::app {

/// What has happened to the window since it was last asked.
struct Happenings {
    bool quit = false;
    std::optional<std::filesystem::path> dropped; ///< The last, if there were several.
    std::vector<SDL_Keycode> keys;
};

/// What the pointer and the held keys asked of the picture in one frame.
struct Pointing {
    Gesture gesture;
    std::optional<glm::uvec2> click;
};

/// Reads SDL's events, on the main thread.
///
/// Dear ImGui looks at the pointer once a frame, so on a slow device it would miss a click, or see
/// it somewhere else. Pointer events therefore wait here, and a press or release has its own frame.
/// Esc waits with them, since what it does depends on what they have opened.
class Input {
public:
    [[nodiscard]] Happenings poll();
    /// Gives Dear ImGui the pointer for its next frame. `density` is pixels to a window's unit.
    void feed_ui(float density);
    /// Whether Esc was pressed in the frame that was last fed.
    [[nodiscard]] bool escaped() const { return escaped_; }
    /// What Dear ImGui did not claim in the frame that it has begun.
    [[nodiscard]] static Pointing pointing(Extent picture);

private:
    std::deque<SDL_Event> waiting_;
    bool escaped_ = false;
};

/// Does what that key stands for. `in_town` allows the keys that only a town has.
void press_key(SDL_Keycode key, bool in_town, Direction& direction, Controls& controls);

} // namespace stillframe::app
