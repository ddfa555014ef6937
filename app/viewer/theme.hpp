#pragma once

#include <imgui.h>

#include <cstdint>

namespace stillframe::app {

/// From sRGB, written as 0xRRGGBB.
[[nodiscard]] constexpr ImU32 ink(std::uint32_t rgb, std::uint32_t alpha = 0xff) {
    return IM_COL32(rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff, alpha);
}
[[nodiscard]] constexpr ImU32 faded(ImU32 color, std::uint32_t alpha) {
    return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

namespace inks {
inline constexpr ImU32 panel = ink(0x15171c);
inline constexpr ImU32 well = ink(0x22252d);
inline constexpr ImU32 raised = ink(0x323743);
inline constexpr ImU32 text = ink(0xe8eaee);
inline constexpr ImU32 dim = ink(0x939aa7);
inline constexpr ImU32 chosen = ink(0x35618f);
inline constexpr ImU32 blue = ink(0x6cb6ff);
inline constexpr ImU32 green = ink(0x6fcf97);
inline constexpr ImU32 amber = ink(0xf2b95c);
inline constexpr ImU32 red = ink(0xf47c7c);
inline constexpr ImU32 violet = ink(0xb79cf7);
} // namespace inks

/// Dear ImGui's context, in the viewer's colours and the system's own typeface. There may be one at
/// a time, on the main thread.
class UiContext {
public:
    /// `density` is pixels to a window's unit.
    explicit UiContext(float density);
    UiContext(const UiContext&) = delete;
    UiContext& operator=(const UiContext&) = delete;
    ~UiContext();
};

[[nodiscard]] ImFont* title_font();
/// That many heights of the text, in pixels. All of the layout is measured in these.
[[nodiscard]] float em(float count);

} // namespace stillframe::app
