#pragma once

#include <stillframe/base/math.hpp>

#include <cstdint>
#include <limits>
#include <variant>

namespace stillframe {

/// The mask of all 32 layers.
inline constexpr std::uint32_t all_layers = 0xffffffff;

/// The depths that a projection gives to its near and far planes.
enum class DepthRange : std::uint8_t {
    Reversed,      ///< 1 at the near plane and 0 at the far one.
    ZeroToOne,     ///< Direct3D's and Vulkan's usual range.
    MinusOneToOne, ///< OpenGL's.
};

/// What a projection matrix projects to. The default is what the Vulkan renderer takes.
struct ClipSpace {
    DepthRange depth = DepthRange::Reversed;
    bool y_down = false;

    friend constexpr bool operator==(const ClipSpace&, const ClipSpace&) = default;
};

/// An ordinary lens. Its aspect ratio is that of the camera's `size`.
struct Perspective {
    float vertical_fov = 1.0471976F; ///< In radians.
    float near_plane = 0.1F;
    float far_plane = std::numeric_limits<float>::infinity();

    friend constexpr bool operator==(const Perspective&, const Perspective&) = default;
};

/// A parallel projection. Its aspect ratio is that of the camera's `size`.
struct Orthographic {
    float height = 10.0F;    ///< In metres.
    float near_plane = 0.0F; ///< May be negative.
    float far_plane = 1000.0F;

    friend constexpr bool operator==(const Orthographic&, const Orthographic&) = default;
};

/// The host's own matrix, from a view space that faces along -Z.
struct CustomProjection {
    glm::mat4 matrix{1.0F};
    ClipSpace clip;

    friend bool operator==(const CustomProjection&, const CustomProjection&) = default;
};

/// A calibrated lens with no distortion, in pixels of the camera's `size`. The convention is
/// OpenCV's: the centre of the top left pixel is (0, 0), and a point that is x to the right, y
/// below and z ahead is seen at (fx x / z + cx, fy y / z + cy). So a centred lens has a `cx` of
/// (width - 1) / 2. As with any lens, the camera's object faces along its -Z, with its +Y up.
struct Pinhole {
    float fx = 0.0F; ///< Both must be above zero.
    float fy = 0.0F;
    float cx = 0.0F; ///< They may lie outside the picture.
    float cy = 0.0F;
    float near_plane = 0.1F;
    float far_plane = std::numeric_limits<float>::infinity();

    friend constexpr bool operator==(const Pinhole&, const Pinhole&) = default;
};

/// Any kind of lens.
using Projection = std::variant<Perspective, Orthographic, CustomProjection, Pinhole>;

/// What a camera's picture shows of each surface.
enum class Shading : std::uint8_t {
    Lit,
    BaseColor, ///< Factor × texture × vertex colour, with no lighting or post-processing.
    Normal,    ///< The world-space shading normal, as n / 2 + 1 / 2.
    /// As `Lit`, but light is worked out at the vertices: a cheap look for sensors. Normal maps do
    /// not change it, and only the first directional light that casts shadows has any.
    LitPerVertex,
};

/// Whether lights and shadows affect the picture.
[[nodiscard]] constexpr bool is_lit(Shading shading) {
    return shading == Shading::Lit || shading == Shading::LitPerVertex;
}

/// What shows where nothing is drawn. The sky lights the scene in every case.
enum class Background : std::uint8_t { Sky, Color, Transparent };

/// How brightness is fitted into the range of a display.
enum class ToneMapping : std::uint8_t {
    Neutral, ///< Keeps hues, and compresses only the highlights.
    Filmic,  ///< More contrast, with a long shoulder.
    None,    ///< Clips at white.
};

/// The steps from a scene's light to a picture's colours.
struct PostProcess {
    float exposure = 1.0F; ///< 1 / exposure cd/m² comes out as white. Real daylight wants 3e-5.
    ToneMapping tone_mapping = ToneMapping::Neutral;
    float saturation = 1.0F;
    float vignette = 0.0F; ///< How much darker the corners are, from 0 to 1.
    /// The share of the light beyond white that spreads into a glow. About 0.3 suits most scenes.
    float bloom = 0.0F;
    bool fxaa = false; ///< Smooths edges in the finished picture, for a renderer with one sample.
};

/// How a camera's picture is finished.
struct PictureStyle {
    Shading shading = Shading::Lit;
    Background background = Background::Sky;
    glm::vec3 background_color{0.0F}; ///< Linear. It is shown as it is, with no post-processing.
    PostProcess post;
};

/// How a camera divides the shadows of directional lights into cascaded shadow maps.
struct Cascades {
    std::uint32_t count = 4; ///< Up to 8. With 0, those lights cast no shadows in this view.
    float distance = 150.0F; ///< How far ahead shadows reach. It must be finite.
    /// The first cascade ends no farther ahead than this. Set it to just past what the camera looks
    /// at, to keep the shadows there sharp however great `distance` is.
    float first_distance = std::numeric_limits<float>::infinity();
};

/// Which eye a camera stands for. It moves nothing, but occlusion results for one eye are not
/// applied to the other.
enum class StereoEye : std::uint8_t { Mono, Left, Right };

/// A camera's lens and settings. Its position and rotation come from its object, whose scale is
/// ignored.
struct Camera {
    Projection projection = Perspective{};
    Extent size{1280, 720};
    /// It sees the objects and decals that are on any of these layers.
    std::uint32_t layers = all_layers;
    StereoEye eye = StereoEye::Mono; ///< For one camera that serves both eyes in turn.
    Cascades cascades;
    PictureStyle style;
    bool enabled = true; ///< A camera that is not enabled has no view in a frame.
};

} // namespace stillframe
