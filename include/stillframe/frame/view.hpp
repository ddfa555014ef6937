#pragma once

#include <stillframe/frame/contents.hpp>
#include <stillframe/resource/camera.hpp>

#include <cstdint>

namespace stillframe {

/// What a view is for.
enum class ViewKind : std::uint8_t {
    Camera,
    /// One slice of a camera's view, from a directional light. It keeps the casters that lie
    /// between the light and its near plane, so draw it with depth clamped.
    Cascade,
    /// A spot light's shadow, or one face of a point light's.
    LocalShadow,
    /// A shadow volume that the host asked for. An orthographic one has no near plane either.
    HostVolume,
    /// Every visible object, in no particular place. Its matrices mean nothing.
    WholeScene,
};

/// How occlusion culling treats objects that were hidden in recent frames.
enum class OcclusionMode : std::uint8_t {
    Off,
    /// Draw `opaque`, run `tests`, then draw each of `deferred` whose test passed. The picture is
    /// the one that `Off` gives. A renderer with no queries just draws both lists.
    Exact,
    /// Draw `opaque` and run `tests`; `deferred` is empty. What smooth motion uncovers appears a
    /// few frames late.
    Latent,
};

struct View;

/// A light that reaches what a camera sees.
struct ViewLight {
    std::uint32_t light = 0; ///< In `Snapshot::lights`.
    /// None; a directional light's cascades from near to far; a spot light's one view; or six
    /// faces along +X, -X, +Y, -Y, +Z and -Z, for a point light or a very wide spot light. They
    /// have the camera's origin, and cameras may share them.
    Slice<View> shadows;
};

/// Each cascade covers view depths from this fraction of the previous one's `cascade_end` to its
/// own, so that a renderer can fade from one to the next.
inline constexpr float cascade_overlap = 0.85F;
/// A shadow view has all its casters for this many texels around each receiver, to allow for
/// filtering and normal offset.
inline constexpr float shadow_margin_texels = 6.0F;

/// One viewpoint, of a camera or a shadow map, and what to draw from it.
struct View {
    ViewKind kind = ViewKind::Camera;
    CameraId camera; ///< The camera that it is, or that it serves.
    Extent size;
    std::uint32_t layers = all_layers;

    /// The world position that its matrices and its instances' transforms are relative to.
    glm::dvec3 origin{0.0};
    /// Where it looks from, exactly. A renderer that works relative to this, and not to `origin`,
    /// gives a picture that no other camera's place can change.
    glm::dvec3 position{0.0};
    glm::vec3 eye{0.0F};        ///< `position`, relative to `origin`.
    glm::mat4 view{1.0F};       ///< From `origin`'s space to one that faces along -Z. It is rigid.
    glm::mat4 projection{1.0F}; ///< To `Snapshot::clip_space`.
    float cascade_end = 0.0F;   ///< For a cascade, the camera's view depth at which it ends.

    /// Opaque draws, then masked ones, each grouped by state, textures, material and mesh.
    Slice<Draw> opaque;
    /// From back to front for a camera. In other views they are grouped like the opaque ones.
    Slice<Draw> blended;

    // The rest is for cameras only, except that the whole scene has every decal.

    glm::mat3 intrinsics{1.0F}; ///< OpenCV's camera matrix. See `vulkan::Readback::intrinsics`.
    /// Changes at a cut, as `InstancePlacement::continuity` does at a teleport.
    std::uint16_t continuity = 0;
    OcclusionMode occlusion = OcclusionMode::Off;
    Slice<OcclusionTest> tests;
    Slice<Draw> deferred; ///< Expected to be hidden, and grouped like `opaque`.
    Slice<ViewLight> lights;
    Slice<FrameDecal> decals;       ///< In the order that they are painted.
    bool all_receive_decals = true; ///< If so, no instance's `receives_decals` need be read.
    PictureStyle style;
};

} // namespace stillframe
