#pragma once

#include <stillframe/base/shared.hpp>
#include <stillframe/feedback/reply.hpp>
#include <stillframe/frame/contents.hpp>
#include <stillframe/frame/figures.hpp>
#include <stillframe/frame/view.hpp>

#include <cstddef>
#include <span>

namespace stillframe {

/// One sealed frame: all that is needed to draw a scene's cameras. Nothing that happens to the
/// scene afterwards can change it. Copies are cheap, and any number of threads may read it at once.
/// The spans that it returns are valid while any copy lives.
///
/// A snapshot that has been moved from may only be assigned to or destroyed.
class Snapshot {
public:
    /// Which preparer made it, of which scene, and its sequence number.
    [[nodiscard]] FrameId id() const;
    /// The `FrameRequest::time` that it was prepared with.
    [[nodiscard]] double time() const;
    /// Statistics of what it holds.
    [[nodiscard]] const FrameFigures& figures() const;
    /// The convention of its projection matrices.
    [[nodiscard]] ClipSpace clip_space() const;

    /// The enabled cameras in the order that they were added, and then all other views.
    [[nodiscard]] std::span<const View> views() const;
    /// The cameras' views, which are the first of `views`.
    [[nodiscard]] std::span<const View> cameras() const;
    /// That camera's view, or null if the frame has none for it.
    [[nodiscard]] const View* find_view(CameraId camera) const;

    /// The draws of all the views. Each `View` has slices of this.
    [[nodiscard]] std::span<const Draw> draws() const;

    /// The instances, in blocks. This is the fast way to read a frame.
    [[nodiscard]] std::span<const InstanceBlock> blocks() const;
    /// The instances in the order that the draws name them. The entry `e` is element
    /// `e % InstanceBlock::capacity` of block `e / InstanceBlock::capacity`.
    [[nodiscard]] std::span<const std::uint32_t> entries() const;

    // The same instances as flat arrays, which is the simple way to read a frame.

    /// Indices into `instances`, in the order that the draws use them.
    ///
    /// This and the next four are the flat arrays. The first call of any of them makes them all,
    /// which takes time for each entry and may allocate. That too is safe on any thread.
    [[nodiscard]] std::span<const std::uint32_t> instance_order() const;
    /// Which object and part each instance is.
    [[nodiscard]] std::span<const Instance> instances() const;
    /// For each instance, the matrix from its mesh (after morphing and skinning) to the world, less
    /// its views' `View::origin`.
    [[nodiscard]] std::span<const Matrix3x4> transforms() const;
    /// Each instance's tint. If it is empty, all are white.
    [[nodiscard]] std::span<const glm::vec4> tints() const;
    /// Each instance's `Scene::set_values`. If it is empty, all are zero.
    [[nodiscard]] std::span<const glm::vec4> values() const;

    /// All the skinning matrices. `Instance::palette` says where an instance's start.
    [[nodiscard]] std::span<const Matrix3x4> palettes() const;
    /// Which object each range of `palettes` belongs to, in rising order of `first_joint`.
    [[nodiscard]] std::span<const Palette> palette_table() const;
    /// All the morph weights. `Instance::morph_weights` says where an instance's start.
    [[nodiscard]] std::span<const float> morph_weights() const;

    /// The meshes that the draws use, each once.
    [[nodiscard]] std::span<const MeshRef> meshes() const;
    /// The textures that the materials use, each once.
    [[nodiscard]] std::span<const TextureRef> textures() const;
    /// The materials that the draws and decals use, each version once.
    [[nodiscard]] std::span<const FrameMaterial> materials() const;
    /// The layouts of those materials.
    [[nodiscard]] std::span<const FrameLayout> layouts() const;
    /// The parameter blocks of all those materials, ready to upload.
    [[nodiscard]] std::span<const std::byte> material_bytes() const;

    /// The lights that reach any camera. `View::lights` says which reach each.
    [[nodiscard]] std::span<const FrameLight> lights() const;
    /// The scene's sky.
    [[nodiscard]] const Sky& sky() const;
    /// A copy of `FrameRequest::debug_lines`.
    [[nodiscard]] std::span<const DebugLine> debug_lines() const;
    /// A copy of `FrameRequest::debug_meshes`.
    [[nodiscard]] std::span<const DebugMesh> debug_meshes() const;

    /// The occlusion queries that a renderer should run. Send their results through `reply`.
    [[nodiscard]] std::span<const OcclusionTest> occlusion_tests() const;
    /// The picks that a renderer should answer through `reply`.
    [[nodiscard]] std::span<const PickRequest> picks() const;
    /// Where to send this frame's results. Copy it, to answer after the snapshot has gone.
    [[nodiscard]] const Reply& reply() const;

    /// The views of a slice. Like every slice, it must come from this snapshot.
    [[nodiscard]] std::span<const View> operator[](Slice<View> slice) const;
    /// The draws of a slice.
    [[nodiscard]] std::span<const Draw> operator[](Slice<Draw> slice) const;
    /// The occlusion tests of a slice.
    [[nodiscard]] std::span<const OcclusionTest> operator[](Slice<OcclusionTest> slice) const;
    /// The lights of a slice.
    [[nodiscard]] std::span<const ViewLight> operator[](Slice<ViewLight> slice) const;
    /// The decals of a slice.
    [[nodiscard]] std::span<const FrameDecal> operator[](Slice<FrameDecal> slice) const;
    /// The textures of a slice.
    [[nodiscard]] std::span<const FrameTexture> operator[](Slice<FrameTexture> slice) const;

    /// The draw's part of `instance_order`.
    [[nodiscard]] std::span<const std::uint32_t> instances_of(const Draw& draw) const;
    /// A material's parameter block.
    [[nodiscard]] std::span<const std::byte> bytes_of(const FrameMaterial& material) const;

private:
    friend class FrameBuilder;
    explicit Snapshot(detail::Shared storage) : storage_(std::move(storage)) {}

    detail::Shared storage_;
};

} // namespace stillframe
