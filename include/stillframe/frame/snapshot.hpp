#pragma once

#include <stillframe/base/shared.hpp>
#include <stillframe/feedback/reply.hpp>
#include <stillframe/frame/contents.hpp>
#include <stillframe/frame/figures.hpp>
#include <stillframe/frame/view.hpp>

#include <cstddef>
#include <span>

namespace stillframe {

/// One sealed frame. Nothing that happens to its scene afterwards can change it. Copies are cheap,
/// and any number of threads may read at once. Spans are good while any copy lives.
///
/// A snapshot that has been moved from may only be assigned to or destroyed.
class Snapshot {
public:
    [[nodiscard]] FrameId id() const;
    [[nodiscard]] double time() const; ///< The simulation time that the frame was asked for with.
    [[nodiscard]] const FrameFigures& figures() const;
    [[nodiscard]] ClipSpace clip_space() const;

    /// The enabled cameras in the order that they were added, and then all other views.
    [[nodiscard]] std::span<const View> views() const;
    /// Just the cameras: the start of `views`.
    [[nodiscard]] std::span<const View> cameras() const;
    /// That camera's own view, or null.
    [[nodiscard]] const View* find_view(CameraId camera) const;

    [[nodiscard]] std::span<const Draw> draws() const;

    /// The instances, in blocks. This is the fast way to read a frame.
    [[nodiscard]] std::span<const InstanceBlock> blocks() const;
    /// The instances in the order that the draws name them. The entry `e` is element
    /// `e % InstanceBlock::capacity` of block `e / InstanceBlock::capacity`.
    [[nodiscard]] std::span<const std::uint32_t> entries() const;

    // The same instances as flat arrays, which is the simple way. The first call of any of these
    // makes them all, in time that follows the entries. It may allocate, and is safe on any thread.

    /// Indices of instances, in the order that the draws name them.
    [[nodiscard]] std::span<const std::uint32_t> instance_order() const;
    [[nodiscard]] std::span<const Instance> instances() const;
    /// For each instance, from its mesh (after morphing and skinning) to its views' origin.
    [[nodiscard]] std::span<const Matrix3x4> transforms() const;
    /// For each instance, or else empty: see `InstanceBlock`.
    [[nodiscard]] std::span<const glm::vec4> tints() const;
    [[nodiscard]] std::span<const glm::vec4> values() const;

    [[nodiscard]] std::span<const Matrix3x4> palettes() const;
    /// Whose each run of `palettes` is, in rising order of `first_joint`.
    [[nodiscard]] std::span<const Palette> palette_table() const;
    [[nodiscard]] std::span<const float> morph_weights() const;

    [[nodiscard]] std::span<const MeshRef> meshes() const;
    [[nodiscard]] std::span<const TextureRef> textures() const;
    [[nodiscard]] std::span<const FrameMaterial> materials() const;
    [[nodiscard]] std::span<const FrameLayout> layouts() const;
    [[nodiscard]] std::span<const std::byte> material_bytes() const;

    [[nodiscard]] std::span<const FrameLight> lights() const;
    [[nodiscard]] const Sky& sky() const;
    [[nodiscard]] std::span<const DebugLine> debug_lines() const;
    [[nodiscard]] std::span<const DebugMesh> debug_meshes() const;

    /// Questions for the device. Their answers never enter a snapshot: they go by `reply`.
    [[nodiscard]] std::span<const OcclusionTest> occlusion_tests() const;
    [[nodiscard]] std::span<const PickRequest> picks() const;
    [[nodiscard]] const Reply& reply() const;

    [[nodiscard]] std::span<const View> operator[](Slice<View> slice) const;
    [[nodiscard]] std::span<const Draw> operator[](Slice<Draw> slice) const;
    [[nodiscard]] std::span<const OcclusionTest> operator[](Slice<OcclusionTest> slice) const;
    [[nodiscard]] std::span<const ViewLight> operator[](Slice<ViewLight> slice) const;
    [[nodiscard]] std::span<const FrameDecal> operator[](Slice<FrameDecal> slice) const;
    [[nodiscard]] std::span<const FrameTexture> operator[](Slice<FrameTexture> slice) const;

    /// The indices of a draw's instances.
    [[nodiscard]] std::span<const std::uint32_t> instances_of(const Draw& draw) const;
    /// A material's parameter block.
    [[nodiscard]] std::span<const std::byte> bytes_of(const FrameMaterial& material) const;

private:
    friend class FrameBuilder;
    explicit Snapshot(detail::Shared storage) : storage_(std::move(storage)) {}

    detail::Shared storage_;
};

} // namespace stillframe
