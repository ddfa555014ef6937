#pragma once

#include <stillframe/base/math.hpp>

#include <cstdint>
#include <vector>

struct ImDrawData;

namespace stillframe::app {

/// The triangles of one frame of the UI. It shares nothing with Dear ImGui, so it may cross to
/// another thread. The default one draws nothing.
struct UiFrame {
    struct Vertex {
        glm::vec2 pixel;
        glm::vec2 uv;        ///< In the font atlas, which is the UI's only texture.
        std::uint32_t color; ///< In sRGB, with red in the lowest byte.
    };
    /// A run of indices, and the rectangle of pixels that it may touch.
    struct Batch {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        glm::vec2 clip_min;
        glm::vec2 clip_max;
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<Batch> batches;
};

/// Copies Dear ImGui's draw data, which its next frame would overwrite.
[[nodiscard]] UiFrame copy_of(const ImDrawData& data);

} // namespace stillframe::app
