#pragma once

/// \file
/// The records that a snapshot is made of. They refer to each other by index.

#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>
#include <stillframe/feedback/ticket.hpp>
#include <stillframe/frame/instances.hpp>
#include <stillframe/resource/light.hpp>
#include <stillframe/resource/material.hpp>
#include <stillframe/resource/mesh.hpp>

#include <cstdint>

namespace stillframe {

/// A range of one of a snapshot's arrays. `snapshot[slice]` gives the elements.
template <class T>
struct Slice {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    friend constexpr bool operator==(const Slice&, const Slice&) = default;
};

/// Where one character's skinning matrices for one skin are, in `Snapshot::palettes`. They are in
/// the model's space.
struct Palette {
    ObjectId object;
    Version model; ///< What the object was made of: with `object` and `skin`, this names a palette.
    std::uint32_t skin = 0;
    std::uint32_t first_joint = 0;
    std::uint32_t joint_count = 0;

    friend constexpr bool operator==(const Palette&, const Palette&) = default;
};

/// One instanced draw call.
struct Draw {
    std::uint32_t mesh = 0;     ///< In `Snapshot::meshes`. The detail level is already chosen.
    std::uint32_t material = 0; ///< In `Snapshot::materials`.
    /// Where its instances start, in both `Snapshot::entries` and `Snapshot::instance_order`.
    std::uint32_t first = 0;
    std::uint32_t count = 0; ///< How many instances it has.
    std::uint32_t test =
        no_index;          ///< For a deferred draw, its test in `Snapshot::occlusion_tests`.
    bool mirrored = false; ///< Its front faces are clockwise.

    friend constexpr bool operator==(const Draw&, const Draw&) = default;
};

/// A texture that a material has in one of its slots.
struct FrameTexture {
    std::uint32_t slot = 0;
    std::uint32_t texture = 0; ///< In `Snapshot::textures`.
    Sampler sampler;
};

/// One version of a material's values. A frame holds each version once.
struct FrameMaterial {
    Version version;
    std::uint32_t layout = 0;      ///< In `Snapshot::layouts`.
    std::uint32_t byte_offset = 0; ///< Of its block, in `Snapshot::material_bytes`.
    Slice<FrameTexture> textures;  ///< In rising order of slot.
    Surface surface;
};

/// A material layout that the frame uses. Its materials' parameter blocks lie one after another in
/// `Snapshot::material_bytes`.
struct FrameLayout {
    MaterialLayoutRef layout;
    std::uint32_t byte_offset = 0;
    std::uint32_t block_count = 0;
};

/// A light that reaches at least one camera, placed in the world.
struct FrameLight {
    ObjectId object;
    Light light;
    glm::dvec3 position{0.0};
    glm::vec3 direction{0.0F, 0.0F, -1.0F}; ///< The way that the light travels.
};

/// A material projected along -Z onto the opaque surfaces inside a box.
struct FrameDecal {
    DecalId decal;
    /// From the cube [-1/2, 1/2]³ to the world. The material's u is x + 1/2, and its v is 1/2 - y.
    Affine box;
    std::uint32_t material = 0; ///< In `Snapshot::materials`.
};

/// A query to run against the depth that a view's opaque draws left.
struct OcclusionTest {
    OcclusionTicket ticket;
    /// The proxy, relative to the view's origin. It stands clear of the surfaces inside it, and of
    /// the camera's near plane.
    glm::vec3 min{0.0F};
    glm::vec3 max{0.0F};
};

/// A pixel that a renderer should answer for, through `Reply::pick`.
struct PickRequest {
    std::uint32_t view = 0;
    glm::uvec2 pixel{0}; ///< From the view's top left corner.
};

/// A line that is drawn for one frame, in world space. Debug draws are unlit, cast no shadow and
/// are never picked. Their colours are linear.
struct DebugLine {
    glm::dvec3 from{0.0};
    glm::dvec3 to{0.0};
    glm::vec4 color{1.0F};
    std::uint32_t layers = all_layers;
    bool on_top = false; ///< Whether it shows through the scene.
};

/// A mesh that is drawn for one frame, in the way that a `DebugLine` is.
struct DebugMesh {
    MeshRef mesh;
    Transform transform;
    glm::vec4 color{1.0F};
    std::uint32_t layers = all_layers;
    bool on_top = false;
};

} // namespace stillframe
