#include "viewer/theme.hpp"

#include <fontconfig/fontconfig.h>

#include <array>
#include <cmath>
#include <initializer_list>
#include <memory>
#include <string>

namespace stillframe::app {
namespace {

constexpr float text_height = 15;
constexpr float title_height = 22;
constexpr float built_in_font_height = 13;

/// The height of the text, for as long as there is a context.
float text_pixels = 0;

/// Empty if the system has no fonts.
std::string system_typeface() {
    using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
    const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> fonts(FcInitLoadConfigAndFonts(),
                                                                      FcConfigDestroy);
    const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:scalable")),
                         FcPatternDestroy);
    FcConfigSubstitute(fonts.get(), wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result{};
    const Pattern found(FcFontMatch(fonts.get(), wanted.get(), &result), FcPatternDestroy);
    FcChar8* file = nullptr;
    return found && FcPatternGetString(found.get(), FC_FILE, 0, &file) == FcResultMatch
               ? reinterpret_cast<const char*>(file)
               : "";
}

void add_fonts(ImFontAtlas& atlas, float density) {
    // Latin, Greek and Cyrillic, and general punctuation.
    static constexpr std::array<ImWchar, 7> ranges{0x20, 0x24f, 0x370, 0x4ff, 0x2010, 0x2027, 0};
    const std::string typeface = system_typeface();
    if (typeface.empty()) {
        atlas.AddFontDefault();
        text_pixels = built_in_font_height;
        return;
    }
    text_pixels = std::round(text_height * density);
    for (const float height : {text_height, title_height}) {
        atlas.AddFontFromFileTTF(typeface.c_str(), std::round(height * density), nullptr,
                                 ranges.data());
    }
}

void set_colors(ImGuiStyle& style) {
    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
        }
    };
    paint(inks::text, {ImGuiCol_Text});
    paint(inks::dim, {ImGuiCol_TextDisabled});
    paint(inks::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    paint(inks::well, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(inks::raised, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                         ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
    paint(inks::chosen, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive,
                         ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

} // namespace

UiContext::UiContext(float density) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    add_fonts(*io.Fonts, density);
    io.Fonts->Build();

    ImGuiStyle& style = ImGui::GetStyle();
    set_colors(style);
    style.WindowPadding = {14, 10};
    style.FramePadding = {9, 3};
    style.ItemSpacing = {8, 4};
    style.WindowBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = 4;
    style.ScrollbarSize = 9;
    style.ScaleAllSizes(density);
}

UiContext::~UiContext() {
    ImGui::DestroyContext();
}

ImFont* title_font() {
    return ImGui::GetIO().Fonts->Fonts.back();
}

float em(float count) {
    return std::round(count * text_pixels);
}

} // namespace stillframe::app
