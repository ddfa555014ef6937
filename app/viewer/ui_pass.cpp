#include "viewer/ui_pass.hpp"

#include "ui.frag.hpp"
#include "ui.vert.hpp"

#include <imgui.h>

namespace stillframe::app {
namespace {

/// As in ui.vert.
struct UiConstants {
    glm::vec2 corner;
    glm::vec2 size;
    std::uint32_t vertices;
    std::uint32_t indices;
};
static_assert(sizeof(UiFrame::Vertex) == 5 * sizeof(std::uint32_t));

void paint_ui(vulkan::Canvas& canvas, const UiFrame& ui, const TextureRef& atlas,
              glm::vec2 corner) {
    if (ui.indices.empty()) {
        return;
    }
    const glm::vec2 size(canvas.view().size.width, canvas.view().size.height);
    const UiConstants constants{corner, size, canvas.send(std::as_bytes(std::span(ui.vertices))),
                                canvas.send(std::as_bytes(std::span(ui.indices)))};
    for (const UiFrame::Batch& batch : ui.batches) {
        const glm::uvec2 from(glm::clamp(batch.clip_min - corner, glm::vec2(0), size));
        const glm::uvec2 to(glm::clamp(batch.clip_max - corner, glm::vec2(0), size));
        if (from.x < to.x && from.y < to.y) {
            canvas.draw({.fragment = shaders::ui_frag,
                         .vertex = shaders::ui_vert,
                         .inputs = {atlas},
                         .constants = std::as_bytes(std::span(&constants, 1)),
                         .blend = AlphaMode::Blend,
                         .vertex_count = batch.count,
                         .first_vertex = batch.first,
                         .clip_min = from,
                         .clip_max = to});
        }
    }
}

} // namespace

Result<TextureRef> font_atlas() {
    unsigned char* rgba = nullptr;
    glm::ivec2 sides{0};
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&rgba, &sides.x, &sides.y);
    const glm::uvec2 size(sides);
    return Texture::create({.name = "the UI's fonts",
                            .size = {size.x, size.y},
                            .color_space = ColorSpace::Linear,
                            .rgba = {rgba, rgba + std::size_t{4} * size.x * size.y}});
}

vulkan::Pass ui_pass(std::shared_ptr<const UiFrame> ui, TextureRef atlas, glm::uvec2 offset) {
    return {vulkan::PassPoint::AfterToneMapping,
            [ui = std::move(ui), atlas = std::move(atlas), offset](vulkan::Canvas& canvas) {
                paint_ui(canvas, *ui, atlas, offset);
            }};
}

} // namespace stillframe::app
