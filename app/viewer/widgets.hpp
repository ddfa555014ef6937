#pragma once

// The pieces that the panels are made of. Text is shown as it is, never read as a format or a
// label.

#include "viewer/theme.hpp"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace stillframe::app::widgets {

/// With commas between the thousands.
[[nodiscard]] std::string grouped(std::uint64_t count);
[[nodiscard]] std::string in_bytes(std::size_t bytes);

void text(std::string_view words, ImU32 color = inks::text);
/// Explains the item before it, while the pointer rests there.
void hint(std::string_view words);
void heading(std::string_view title, std::string_view explanation);
/// A name at the left, and its value at the right.
void figure(std::string_view name, std::string_view value);
/// Names the control that comes next, which then fills the rest of the line.
void caption(std::string_view name);

/// A button that is lit while `on`. True when it is pressed.
[[nodiscard]] bool lit_button(const char* label, bool on, float width = 0);
void toggle(const char* label, bool& on);
/// A row of buttons of which one is lit. Gives the index of the one that should be.
[[nodiscard]] std::size_t segments(const char* id, std::span<const char* const> labels,
                                   std::size_t lit, float width);

/// A captioned row of segments, for a bool or an enumeration whose values count from zero.
template <class T>
void choice(const char* name, T& value, std::initializer_list<const char*> labels) {
    caption(name);
    value = static_cast<T>(
        segments(name, labels, static_cast<std::size_t>(value), ImGui::GetContentRegionAvail().x));
}

/// Milliseconds from zero up, with the newest of at most `length` samples at the right.
void plot(std::string_view name, std::span<const float> samples, std::size_t length, ImU32 color);

struct Share {
    std::string_view name;
    std::uint64_t count;
    ImU32 color;
};
/// One bar divided among the shares, and a key to it.
void shares(std::span<const Share> parts);

/// A row of boxes, one for each label. One with an empty label is shown as free.
void cells(std::span<const std::string> labels, ImU32 color);

} // namespace stillframe::app::widgets
