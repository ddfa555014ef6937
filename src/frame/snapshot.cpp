#include <stillframe/frame/snapshot.hpp>

#include "frame/builder.hpp"
#include "frame/lifetimes.hpp"
#include "frame/storage.hpp"

#include <algorithm>

namespace stillframe {
namespace {

const FrameStorage& sealed(const detail::Shared& storage) {
    return Recycler<FrameStorage>::storage_of(storage);
}

template <class T>
std::span<const T> sliced(const ReusedArray<T>& array, Slice<T> slice) {
    return std::span(array).subspan(slice.first, slice.count);
}

} // namespace

FrameId Snapshot::id() const {
    return sealed(storage_).id;
}

double Snapshot::time() const {
    return sealed(storage_).time;
}

const FrameFigures& Snapshot::figures() const {
    return sealed(storage_).figures;
}

ClipSpace Snapshot::clip_space() const {
    return sealed(storage_).clip_space;
}

Lifetimes lifetimes_of(const Snapshot& frame) {
    const FrameStorage& storage = FrameBuilder::storage_of(frame);
    return {storage.scene_lifetime,
            {storage.scene_cameras.data(), storage.scene_cameras.size()},
            storage.instance_owner,
            storage.resting_revision};
}

const Sky& Snapshot::sky() const {
    return sealed(storage_).sky;
}

const Reply& Snapshot::reply() const {
    return sealed(storage_).reply;
}

std::span<const View> Snapshot::views() const {
    return sealed(storage_).views;
}

std::span<const Draw> Snapshot::draws() const {
    return sealed(storage_).draws;
}

std::span<const InstanceBlock> Snapshot::blocks() const {
    return sealed(storage_).instances().blocks;
}

std::span<const std::uint32_t> Snapshot::entries() const {
    return sealed(storage_).instances().entries;
}

std::span<const std::uint32_t> Snapshot::instance_order() const {
    return sealed(storage_).instances().flat().order;
}

std::span<const Instance> Snapshot::instances() const {
    return sealed(storage_).instances().flat().instances;
}

std::span<const Matrix3x4> Snapshot::transforms() const {
    return sealed(storage_).instances().flat().transforms;
}

std::span<const glm::vec4> Snapshot::tints() const {
    return sealed(storage_).instances().flat().tints;
}

std::span<const glm::vec4> Snapshot::values() const {
    return sealed(storage_).instances().flat().values;
}

std::span<const Matrix3x4> Snapshot::palettes() const {
    return sealed(storage_).palettes;
}

std::span<const Palette> Snapshot::palette_table() const {
    return sealed(storage_).palette_table;
}

std::span<const float> Snapshot::morph_weights() const {
    return sealed(storage_).morph_weights;
}

std::span<const MeshRef> Snapshot::meshes() const {
    return sealed(storage_).meshes;
}

std::span<const TextureRef> Snapshot::textures() const {
    return sealed(storage_).textures;
}

std::span<const FrameMaterial> Snapshot::materials() const {
    return sealed(storage_).materials;
}

std::span<const FrameLayout> Snapshot::layouts() const {
    return sealed(storage_).layouts;
}

std::span<const std::byte> Snapshot::material_bytes() const {
    return sealed(storage_).material_bytes;
}

std::span<const FrameLight> Snapshot::lights() const {
    return sealed(storage_).lights;
}

std::span<const DebugLine> Snapshot::debug_lines() const {
    return sealed(storage_).debug_lines;
}

std::span<const DebugMesh> Snapshot::debug_meshes() const {
    return sealed(storage_).debug_meshes;
}

std::span<const OcclusionTest> Snapshot::occlusion_tests() const {
    return sealed(storage_).occlusion_tests;
}

std::span<const PickRequest> Snapshot::picks() const {
    return sealed(storage_).picks;
}

std::span<const View> Snapshot::operator[](Slice<View> slice) const {
    return sliced(sealed(storage_).views, slice);
}

std::span<const Draw> Snapshot::operator[](Slice<Draw> slice) const {
    return sliced(sealed(storage_).draws, slice);
}

std::span<const OcclusionTest> Snapshot::operator[](Slice<OcclusionTest> slice) const {
    return sliced(sealed(storage_).occlusion_tests, slice);
}

std::span<const ViewLight> Snapshot::operator[](Slice<ViewLight> slice) const {
    return sliced(sealed(storage_).view_lights, slice);
}

std::span<const FrameDecal> Snapshot::operator[](Slice<FrameDecal> slice) const {
    return sliced(sealed(storage_).decals, slice);
}

std::span<const FrameTexture> Snapshot::operator[](Slice<FrameTexture> slice) const {
    return sliced(sealed(storage_).material_textures, slice);
}

std::span<const View> Snapshot::cameras() const {
    return views().first(sealed(storage_).camera_count);
}

const View* Snapshot::find_view(CameraId camera) const {
    const auto found = std::ranges::find(cameras(), camera, &View::camera);
    return found == cameras().end() ? nullptr : &*found;
}

std::span<const std::uint32_t> Snapshot::instances_of(const Draw& draw) const {
    return instance_order().subspan(draw.first, draw.count);
}

std::span<const std::byte> Snapshot::bytes_of(const FrameMaterial& material) const {
    return material_bytes().subspan(material.byte_offset,
                                    layouts()[material.layout].layout->block_size());
}

} // namespace stillframe
