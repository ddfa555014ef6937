#pragma once

/// \file
/// Passes of the host's own. See docs/shaders.md.

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/vulkan/shader.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <variant>

namespace stillframe::vulkan {

/// Where in a camera's frame a pass runs. The picture's colours are always premultiplied.
enum class PassPoint : std::uint8_t {
    /// After the opaque surfaces and the decals. The picture is in linear light, already exposed,
    /// and has no background yet.
    AfterOpaque,
    /// The same, after the blended surfaces and before the bloom.
    AfterBlended,
    /// After the background, tone mapping and FXAA. The picture is in sRGB, as a UI expects.
    AfterToneMapping,
};

/// An image of half floats that a `Canvas` gave. It serves that camera's passes in that frame.
struct PassImage {
    std::uint32_t index = no_index; ///< The default stands for the camera's picture.
    Extent size;
};

/// What a shader's `INPUT` reads, with linear filtering and clamped edges. A null texture is white.
using PassInput = std::variant<TextureRef, PassImage>;

/// One draw of triangles. Both of their sides are drawn.
struct PassDraw {
    FragmentShader fragment;
    /// With none, one triangle covers the target, and gives `vec2 uv` at location 0.
    VertexShader vertex;
    PassImage target;
    std::array<PassInput, 4> inputs; ///< None may be the target.
    /// The shaders' `CONSTANTS`, at most 128 bytes. They are copied at once.
    std::span<const std::byte> constants;
    /// How the shader's colour meets the target's. `Opaque` and `Mask` replace it.
    AlphaMode blend = AlphaMode::Opaque;
    /// Whether the scene's surfaces hide it. It needs the picture as its target, before tone
    /// mapping.
    bool tests_depth = false;

    std::uint32_t vertex_count = 3;
    std::uint32_t first_vertex = 0; ///< Where `gl_VertexIndex` starts.
    /// It touches only the pixels from `clip_min` up to, and not including, `clip_max`.
    glm::uvec2 clip_min{0};
    glm::uvec2 clip_max{no_index};
};

/// What a pass draws with. Its calls take effect in order, and the renderer places the barriers.
/// After a call that is wrong or runs out of memory, the rest do nothing, and the frame fails with
/// that error.
class Canvas {
public:
    /// What `draw_layers` returns.
    struct Layers {
        PassImage color;
        PassImage depth;
    };

    /// The snapshot that is being drawn.
    [[nodiscard]] virtual const Snapshot& frame() const = 0;
    /// The view of the camera that the pass belongs to.
    [[nodiscard]] virtual const View& view() const = 0;

    /// A new image, which starts transparent.
    [[nodiscard]] virtual PassImage image(Extent size) = 0;
    /// A copy of the picture as it is now, with one sample.
    [[nodiscard]] virtual PassImage color() = 0;
    /// Metres along the camera's axis to the nearest opaque surface, or infinity, in red. It has
    /// whole floats, and is neither filtered nor drawn into.
    [[nodiscard]] virtual PassImage depth() = 0;
    /// Draws what the camera sees of the objects on those layers, with their own materials, and
    /// with nothing else in front of them or behind. The images are like the two above.
    /// Glass among them refracts the camera's opaque scene.
    [[nodiscard]] virtual Layers draw_layers(std::uint32_t layers) = 0;

    /// Copies data to the device for this frame. A shader reads it with `word`, from the index that
    /// this gives.
    [[nodiscard]] virtual std::uint32_t send(std::span<const std::byte> data) = 0;
    /// Draws triangles into the picture, or into one of this canvas's images.
    virtual void draw(const PassDraw& draw) = 0;

protected:
    ~Canvas() = default;
};

/// A step of your own in a camera's frame. `draw` is called once for each frame and for each
/// warm-up, on the thread that draws, before any of the frame reaches the device. It must not call
/// the renderer. If it throws, the frame fails.
struct Pass {
    PassPoint point = PassPoint::AfterToneMapping;
    std::function<void(Canvas&)> draw;
};

} // namespace stillframe::vulkan
