#include "viewer/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stillframe::app::widgets {
namespace {

/// A part of the current window that is drawn by hand.
struct Area {
    ImVec2 min;
    ImVec2 max;
    ImDrawList* paint = ImGui::GetWindowDrawList();

    [[nodiscard]] float x_at(float share) const { return std::lerp(min.x, max.x, share); }
    void fill(ImU32 color) const {
        paint->AddRectFilled(min, max, color, ImGui::GetStyle().FrameRounding);
    }
    /// `align` goes from 0 at the left or top to 1 at the right or bottom.
    void write(std::string_view words, ImVec2 align, ImU32 color) const {
        const ImVec2 pad = ImGui::GetStyle().FramePadding;
        const char* const begin = words.data();
        const ImVec2 size = ImGui::CalcTextSize(begin, begin + words.size());
        paint->AddText({std::lerp(min.x + pad.x, max.x - pad.x - size.x, align.x),
                        std::lerp(min.y + pad.y, max.y - pad.y - size.y, align.y)},
                       color, begin, begin + words.size());
    }
};

Area claim_line(float height) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, height});
    return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

void text_ending_at(float right, std::string_view words) {
    const char* const begin = words.data();
    ImGui::SameLine(right - ImGui::CalcTextSize(begin, begin + words.size()).x);
    text(words);
}

} // namespace

std::string grouped(std::uint64_t count) {
    return count < 1000 ? std::to_string(count)
                        : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

std::string in_bytes(std::size_t bytes) {
    const double kibibytes = static_cast<double>(bytes) / 1024;
    return kibibytes < 1024 ? fmt::format("{:.0f} KiB", std::ceil(kibibytes))
                            : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

void text(std::string_view words, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(std::string(words).c_str());
    ImGui::PopStyleColor();
}

void hint(std::string_view words) {
    if (ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em(20));
        text(words);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

void heading(std::string_view title, std::string_view explanation) {
    ImGui::Dummy({0, em(0.4F)});
    text(title, inks::blue);
    hint(explanation);
}

void figure(std::string_view name, std::string_view value) {
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    text(name, inks::dim);
    text_ending_at(right, value);
}

void caption(std::string_view name) {
    ImGui::AlignTextToFramePadding();
    text(name, inks::dim);
    ImGui::SameLine(em(6.6F));
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
}

bool lit_button(const char* label, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? inks::chosen : inks::well);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? inks::chosen : inks::raised);
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

void toggle(const char* label, bool& on) {
    on = on != lit_button(label, on);
}

std::size_t segments(const char* id, std::span<const char* const> labels, std::size_t lit,
                     float width) {
    const float gap = em(0.13F);
    const float each = std::floor((width + gap) / static_cast<float>(labels.size()) - gap);
    std::size_t chosen = lit;
    ImGui::PushID(id);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    ImGui::BeginGroup();
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (i > 0) {
            ImGui::SameLine(0, gap);
        }
        chosen = lit_button(labels[i], i == lit, each) ? i : chosen;
    }
    ImGui::EndGroup();
    ImGui::PopStyleVar();
    ImGui::PopID();
    return chosen;
}

void plot(std::string_view name, std::span<const float> samples, std::size_t length, ImU32 color) {
    const Area area = claim_line(em(3.6F));
    area.fill(inks::well);
    area.write(name, {0, 0}, inks::dim);
    if (samples.empty()) {
        return;
    }
    area.write(fmt::format("{:.1f} ms", samples.back()), {1, 0}, color);

    const float tallest = std::max(std::ranges::max(samples), 1.0F);
    const float top = area.min.y + em(1.5F);
    ImVec2 last;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const float along =
            static_cast<float>(length - samples.size() + i) / static_cast<float>(length - 1);
        const ImVec2 point{std::round(area.x_at(along)),
                           std::lerp(area.max.y, top, samples[i] / tallest)};
        if (i > 0) {
            area.paint->AddRectFilledMultiColor({last.x, (last.y + point.y) / 2},
                                                {point.x, area.max.y}, faded(color, 70),
                                                faded(color, 70), faded(color, 8), faded(color, 8));
            area.paint->AddLine(last, point, color, 1.5F);
        }
        last = point;
    }
}

void shares(std::span<const Share> parts) {
    const Area bar = claim_line(em(0.5F));
    bar.fill(inks::well);
    float total = 0;
    for (const Share& part : parts) {
        total += static_cast<float>(part.count);
    }
    float so_far = 0;
    for (const Share& part : parts) {
        const float from = std::exchange(so_far, so_far + static_cast<float>(part.count));
        if (part.count > 0) {
            bar.paint->AddRectFilled({bar.x_at(from / total), bar.min.y},
                                     {bar.x_at(so_far / total), bar.max.y}, part.color);
        }
    }
    for (const Share& part : parts) {
        ImGui::Dummy({em(0.5F), em(1)});
        const ImVec2 corner = ImGui::GetItemRectMin();
        bar.paint->AddCircleFilled({corner.x + em(0.25F), corner.y + em(0.55F)}, em(0.25F),
                                   part.color);
        ImGui::SameLine();
        figure(part.name, grouped(part.count));
    }
}

void cells(std::span<const std::string> labels, ImU32 color) {
    const Area row = claim_line(em(1.7F));
    const auto count = static_cast<float>(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const auto index = static_cast<float>(i);
        const Area cell{{row.x_at(index / count), row.min.y},
                        {row.x_at((index + 1) / count) - em(0.2F), row.max.y}};
        const bool free = labels[i].empty();
        cell.fill(free ? inks::well : faded(color, 60));
        row.paint->PushClipRect(cell.min, cell.max, true);
        cell.write(free ? "free" : labels[i], {0.5F, 0.5F}, free ? inks::dim : color);
        row.paint->PopClipRect();
    }
}

} // namespace stillframe::app::widgets
