#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

#include <stillframe/gltf/load.hpp>

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace stillframe::app {
namespace {

using namespace widgets;

std::string clip_title(std::span<const ClipRef> clips, std::uint32_t clip) {
    if (clip == no_index) {
        return "At rest";
    }
    const std::string& name = clips[clip]->name();
    return name.empty() ? fmt::format("Clip {}", clip) : gltf::printable(name);
}

/// Puts what comes next beside what came last, if both fit in `room`.
void continue_line(float gap, float next_width, float room) {
    const float line_start = ImGui::GetCursorScreenPos().x;
    if (ImGui::GetItemRectMax().x - line_start + gap + next_width <= room) {
        ImGui::SameLine(0, gap);
    }
}

/// Closed, it is as wide as the chosen title, if there is `room`. Titles are written apart from the
/// widgets, which would take a "##" in one for their own.
void show_clip_list(std::span<const ClipRef> clips, Direction& direction, float room,
                    bool& escape) {
    const std::string title = clip_title(clips, direction.clip);
    const ImVec2 pad = ImGui::GetStyle().FramePadding;
    const float arrow = ImGui::GetFrameHeight();
    const float fitting = std::ceil(ImGui::CalcTextSize(title.c_str()).x) + 2 * pad.x + arrow;
    const float width = std::max(std::min(fitting, room), em(9));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::SetNextItemWidth(width);
    if (ImGui::BeginCombo("##clip", "")) {
        if (std::exchange(escape, false)) {
            ImGui::CloseCurrentPopup();
        }
        for (std::uint32_t row = 0; row <= clips.size(); ++row) {
            const std::uint32_t clip = row == 0 ? no_index : row - 1;
            if (ImGui::Selectable(fmt::format("##{}", row).c_str(), clip == direction.clip)) {
                direction.clip = clip;
                direction.time = 0;
            }
            ImGui::SameLine(pad.x);
            text(clip_title(clips, clip));
        }
        ImGui::EndCombo();
    } else if (width < fitting) {
        hint(title);
    }
    const ImVec4 box{corner.x, corner.y, corner.x + width - arrow, corner.y + em(2)};
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, {corner.x + pad.x, corner.y + pad.y},
                                        inks::text, title.c_str(), nullptr, 0, &box);
}

void show_scrubber(std::span<const ClipRef> clips, Direction& direction, float width) {
    const bool at_rest = direction.clip == no_index;
    float time = at_rest ? 0 : static_cast<float>(direction.time);
    ImGui::BeginDisabled(at_rest);
    ImGui::SetNextItemWidth(width);
    if (ImGui::SliderFloat("##time", &time, 0, at_rest ? 0 : clips[direction.clip]->duration(),
                           "%.2f s", ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
        direction.time = time;
        direction.playing = false;
    }
    ImGui::EndDisabled();
}

void show_help() {
    constexpr std::array<std::array<const char*, 2>, 10> keys{{
        {"Drag", "turn"},
        {"Right drag", "pan"},
        {"Wheel", "go closer"},
        {"W A S D Q E", "move; Shift hurries"},
        {"Click, then F", "pick, and orbit that"},
        {"H", "see all of it"},
        {"M", "mute"},
        {"Tab", "hide the panels"},
        {"Drop a file", "open it"},
        {"Esc", "close the list, or quit"},
    }};
    static_cast<void>(ImGui::Button("?"));
    if (ImGui::IsItemHovered()) {
        ImGui::BeginTooltip();
        for (const auto& [key, does] : keys) {
            text(key, inks::dim);
            ImGui::SameLine(em(8));
            text(does);
        }
        ImGui::EndTooltip();
    }
}

void show_camera_modes(bool in_town, Direction& direction) {
    constexpr std::array modes{"Orbit", "Fly", "Tour"};
    const std::span offered = std::span(modes).first(in_town ? 3 : 2);
    direction.camera = static_cast<CameraMode>(
        segments("camera", offered, static_cast<std::size_t>(direction.camera),
                 em(3.3F) * static_cast<float>(offered.size())));
    hint("How the camera moves (1, 2, 3)");
}

void show_experiments(bool in_town, Direction& direction) {
    direction.cut |= ImGui::Button("Cut");
    hint("Jump elsewhere, which voids all that was known of what is hidden (C)");
    ImGui::SameLine();
    toggle("Freeze", direction.frozen);
    hint("Hold this frame's selection, and go round it (Z)");
    if (direction.frozen) {
        ImGui::SameLine();
        constexpr std::array sides{"Kept", "Culled"};
        direction.shows_culled =
            segments("side", sides, direction.shows_culled ? 1 : 0, em(8)) == 1;
        hint("Which objects to show (X)");
    } else if (in_town) {
        ImGui::SameLine();
        toggle("Rebuild", direction.rebuilding);
        hint("Destroy and remake buildings in every frame (R)");
    }
}

void mark_point(const View& view, const glm::dvec3& point) {
    const glm::vec4 clip = view.projection * view.view * glm::vec4(point - view.origin, 1);
    const glm::vec2 seen = glm::vec2(clip) / clip.w;
    if (clip.w > 0 && std::max(std::abs(seen.x), std::abs(seen.y)) <= 1) {
        const ImVec2 at{(1 + seen.x) / 2 * static_cast<float>(view.size.width),
                        (1 - seen.y) / 2 * static_cast<float>(view.size.height)};
        ImDrawList* paint = ImGui::GetBackgroundDrawList();
        paint->AddCircle(at, em(0.5F), inks::panel, 0, em(0.3F));
        paint->AddCircle(at, em(0.5F), inks::text, 0, em(0.14F));
    }
}

std::string whereabouts(const Pick& pick) {
    return fmt::format("Object {} at {:.2f}, {:.2f}, {:.2f}{}", pick.object.index, pick.position.x,
                       pick.position.y, pick.position.z,
                       pick.outcome == PickOutcome::ObjectGone ? ", since destroyed" : "");
}

struct Notice {
    std::string words;
    ImU32 color = inks::text;
};

/// A window would size itself a frame late, which shows on a slow device.
void paint_notices(std::span<const Notice> notices, float picture_width) {
    const float wrap = std::max(picture_width - em(4), em(10));
    const auto size_of = [&](const Notice& notice) {
        return ImGui::CalcTextSize(notice.words.c_str(), nullptr, false, wrap);
    };
    const ImVec2 pad = ImGui::GetStyle().WindowPadding;
    ImVec2 pen{em(1) + pad.x, em(1) + pad.y};
    ImVec2 end = pen;
    for (const Notice& notice : notices) {
        end = {std::max(end.x, pen.x + size_of(notice).x), end.y + size_of(notice).y + em(0.2F)};
    }
    ImDrawList* paint = ImGui::GetBackgroundDrawList();
    paint->AddRectFilled({em(1), em(1)}, {end.x + pad.x, end.y + pad.y}, faded(inks::panel, 235),
                         ImGui::GetStyle().WindowRounding);
    for (const Notice& notice : notices) {
        paint->AddText(nullptr, 0, pen, notice.color, notice.words.c_str(), nullptr, wrap);
        pen.y += size_of(notice).y + em(0.2F);
    }
}

} // namespace

void show_toolbar(Director& director, Extent picture, bool& escape) {
    const Subject& subject = director.subject();
    Direction& direction = director.direction;
    ImGui::SetNextWindowPos(
        {static_cast<float>(picture.width) / 2, static_cast<float>(picture.height) - em(1)},
        ImGuiCond_Always, {0.5F, 1});
    ImGui::SetNextWindowBgAlpha(0.92F);
    ImGui::Begin("toolbar", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize);
    const ImGuiStyle& style = ImGui::GetStyle();
    const float room = static_cast<float>(picture.width) - em(2) - 2 * style.WindowPadding.x;
    if (!subject.clips.empty()) {
        show_clip_list(subject.clips, direction, room, escape);
        const float scrubber = std::clamp(room - em(5), em(5), em(15.5F));
        continue_line(style.ItemSpacing.x, scrubber + em(5), room);
        show_scrubber(subject.clips, direction, scrubber);
        ImGui::SameLine();
    }
    if (subject.is_town || !subject.clips.empty()) {
        const bool pressed =
            ImGui::Button(direction.playing ? "Pause###play" : "Play###play", {em(4), 0});
        direction.playing = direction.playing != pressed;
        hint("Space");
        continue_line(em(1), em(10), room);
    }
    show_camera_modes(subject.is_town, direction);
    continue_line(em(1), em(19), room);
    show_experiments(subject.is_town, direction);
    ImGui::SameLine(0, em(1));
    show_help();
    ImGui::End();
}

void show_notices(const Director& director, const Snapshot& frame, std::string_view loading,
                  std::string_view trouble) {
    const View& view = frame.cameras().front();
    std::vector<Notice> notices;
    if (!loading.empty()) {
        notices.push_back({fmt::format("Loading {}…", loading)});
    }
    if (!trouble.empty()) {
        notices.push_back({std::string(trouble), inks::red});
    }
    if (director.frozen()) {
        notices.push_back({fmt::format("Frozen: the camera kept {} of {} objects",
                                       grouped(director.frozen()->kept()),
                                       grouped(frame.figures().source_objects)),
                           inks::amber});
    }
    if (director.picked() && director.picked()->pick.outcome != PickOutcome::Miss) {
        const auto& [pick, name] = *director.picked();
        notices.push_back({name.empty() ? fmt::format("Part {}", pick.part) : name});
        notices.push_back({whereabouts(pick), inks::dim});
        mark_point(view, pick.position);
    }
    if (!notices.empty()) {
        paint_notices(notices, static_cast<float>(view.size.width));
    }
}

} // namespace stillframe::app
