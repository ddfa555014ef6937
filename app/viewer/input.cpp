#include "viewer/input.hpp"

#include <SDL.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace stillframe::app {
namespace {

void note_key(const SDL_KeyboardEvent& event, Happenings& happenings) {
    // Travel goes by a key's place and the rest by its letter, which some layouts make the same
    // key.
    constexpr std::array travel_keys{SDL_SCANCODE_W, SDL_SCANCODE_A, SDL_SCANCODE_S,
                                     SDL_SCANCODE_D, SDL_SCANCODE_Q, SDL_SCANCODE_E};
    const bool travels = std::ranges::count(travel_keys, event.keysym.scancode) > 0;
    const bool control = (event.keysym.mod & KMOD_CTRL) != 0;
    if (control && event.keysym.sym == SDLK_q) {
        happenings.quit = true;
    } else if (event.repeat == 0 && !travels &&
               (event.keysym.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) == 0) {
        happenings.keys.push_back(event.keysym.sym);
    }
}

void feed_button(const SDL_MouseButtonEvent& event, ImGuiIO& io) {
    const bool down = event.state == SDL_PRESSED;
    if (event.button == SDL_BUTTON_LEFT) {
        io.MouseDown[ImGuiMouseButton_Left] = down;
    } else if (event.button == SDL_BUTTON_RIGHT || event.button == SDL_BUTTON_MIDDLE) {
        io.MouseDown[ImGuiMouseButton_Right] = down;
    }
}

glm::dvec3 held_keys_travel(double seconds) {
    constexpr double hurry = 4;
    constexpr double longest_stride = 0.25;
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    const glm::dvec3 way{held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A],
                         held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q],
                         held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]};
    return way * std::min(seconds, longest_stride) *
           ((SDL_GetModState() & KMOD_SHIFT) != 0 ? hurry : 1.0);
}

} // namespace

Happenings Input::poll() {
    Happenings happenings;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        switch (event.type) {
        case SDL_QUIT:
            happenings.quit = true;
            break;
        case SDL_KEYDOWN:
            if (event.key.keysym.sym != SDLK_ESCAPE) {
                note_key(event.key, happenings);
            } else if (event.key.repeat == 0) {
                waiting_.push_back(event);
            }
            break;
        case SDL_DROPFILE:
            happenings.dropped = event.drop.file;
            SDL_free(event.drop.file);
            break;
        case SDL_MOUSEMOTION:
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
        case SDL_MOUSEWHEEL:
            waiting_.push_back(event);
            break;
        default:
            break;
        }
    }
    return happenings;
}

void Input::feed_ui(float density) {
    ImGuiIO& io = ImGui::GetIO();
    escaped_ = false;
    for (bool first = true; !waiting_.empty(); first = false) {
        const SDL_Event event = waiting_.front();
        const bool is_button = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
        if (is_button && !first) {
            return;
        }
        waiting_.pop_front();
        if (event.type == SDL_KEYDOWN) {
            escaped_ = true;
            return;
        }
        if (event.type == SDL_MOUSEWHEEL) {
            io.MouseWheel += event.wheel.preciseY;
            continue;
        }
        const glm::vec2 at = is_button ? glm::vec2(event.button.x, event.button.y)
                                       : glm::vec2(event.motion.x, event.motion.y);
        io.MousePos = {at.x * density, at.y * density};
        if (is_button) {
            feed_button(event.button, io);
            return;
        }
    }
}

Pointing Input::pointing(Extent picture) {
    const ImGuiIO& io = ImGui::GetIO();
    Pointing pointing{.gesture = {.travel = held_keys_travel(io.DeltaTime)}};
    if (io.WantCaptureMouse) {
        return pointing;
    }
    const glm::dvec2 drag =
        glm::dvec2{io.MouseDelta.x, io.MouseDelta.y} / static_cast<double>(picture.height);
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
        pointing.gesture.turn = drag;
    } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Right)) {
        pointing.gesture.pan = drag;
    }
    pointing.gesture.zoom = io.MouseWheel;

    constexpr ImGuiMouseButton left = ImGuiMouseButton_Left;
    const bool stayed = std::sqrt(io.MouseDragMaxDistanceSqr[left]) < io.MouseDragThreshold;
    if (ImGui::IsMouseReleased(left) && !io.MouseDownOwned[left] && stayed &&
        std::min(io.MousePos.x, io.MousePos.y) >= 0) {
        pointing.click = glm::uvec2(io.MousePos.x, io.MousePos.y);
    }
    return pointing;
}

void press_key(SDL_Keycode key, bool in_town, Direction& direction, Controls& controls) {
    const auto flip_on = [key](SDL_Keycode its_key, bool& setting) {
        setting = setting != (key == its_key);
    };
    flip_on(SDLK_SPACE, direction.playing);
    flip_on(SDLK_z, direction.frozen);
    flip_on(SDLK_x, direction.shows_culled);
    flip_on(SDLK_m, controls.muted);
    flip_on(SDLK_TAB, controls.panels);
    direction.cut |= key == SDLK_c;
    direction.home |= key == SDLK_h;
    direction.focus |= key == SDLK_f;
    if (in_town) {
        flip_on(SDLK_r, direction.rebuilding);
    }
    if (key >= SDLK_1 && key <= (in_town ? SDLK_3 : SDLK_2)) {
        direction.camera = static_cast<CameraMode>(key - SDLK_1);
    }
}

} // namespace stillframe::app
