#include "vulkan/frame_plan.hpp"

#include "vulkan/device_texture.hpp"

#include <cstring>

namespace stillframe::vulkan {

FramePlan::FramePlan(const Snapshot& snapshot, Resources& lasting, Submission& current)
    : frame(snapshot), resources(lasting), submission(current),
      tables(snapshot, lasting.device->limits()),
      white_(resident(lasting.stock, lasting.white, ColorSpace::Linear, {})),
      meshes_(snapshot.meshes().size()), materials_(snapshot.materials().size()) {}

const DeviceMesh& FramePlan::mesh(std::uint32_t index) {
    if (meshes_[index] == nullptr) {
        meshes_[index] = &mesh(frame.meshes()[index]);
    }
    return *meshes_[index];
}

const DeviceMesh& FramePlan::mesh(const MeshRef& mesh) {
    return resident(resources.scene, mesh);
}

const DeviceMesh& FramePlan::stock_mesh(const MeshRef& mesh) {
    return resident(resources.stock, mesh);
}

const PlannedMaterial& FramePlan::material(std::uint32_t index) {
    if (materials_[index]) {
        return *materials_[index];
    }
    const FrameMaterial& material = frame.materials()[index];
    PbrBlock values;
    std::memcpy(&values, frame.bytes_of(material).data(), sizeof values);

    PlannedMaterial planned{.block = tables.add_block(frame.bytes_of(material))};
    planned.images.fill(white_);
    for (const FrameTexture& bound : frame[material.textures]) {
        const TextureRef& texture = frame.textures()[bound.texture];
        const auto slot = static_cast<PbrSlot>(bound.slot);
        const bool is_color = slot == PbrSlot::BaseColor || slot == PbrSlot::Emissive;
        planned.images[bound.slot] =
            resident(resources.scene, texture,
                     is_color ? texture->desc().color_space : ColorSpace::Linear, bound.sampler);
        planned.features |= 1U << bound.slot;
        planned.reads_later_uv_sets |= values.mappings[bound.slot].offset.z != 0.0F;
    }
    planned.features |= material.surface.alpha == AlphaMode::Mask ? feature::masked : 0;
    planned.features |= material.surface.alpha == AlphaMode::Blend ? feature::blended : 0;
    return materials_[index].emplace(planned);
}

const DeviceImage& FramePlan::attachment(const ImageDesc& desc, AttachmentRole role) {
    return resources.attachments.get(desc, role, submission.id.fence);
}

vk::Pipeline FramePlan::pipeline(const PipelineKey& key) {
    return resources.pipelines.get(key);
}

std::uint32_t FramePlan::add_view(const ViewBlock& block) {
    return tables.add_block(std::as_bytes(std::span(&block, 1)));
}

const DeviceMesh& FramePlan::resident(Store& store, const MeshRef& mesh) {
    return store.meshes.use(mesh->version().value, mesh, submission.id.fence,
                            [&] { return DeviceMesh(mesh->desc(), submission.staging); });
}

vk::DescriptorImageInfo FramePlan::resident(Store& store, const TextureRef& texture,
                                            ColorSpace space, const Sampler& sampler) {
    // A texture that serves both as colours and as data has a copy for each, since mipmaps differ.
    const std::uint64_t key = 2 * texture->version().value + (space == ColorSpace::Srgb ? 1 : 0);
    const DeviceImage& image = store.textures.use(key, texture, submission.id.fence, [&] {
        return upload_texture(texture->desc(), space, submission.staging);
    });
    return {resources.samplers.get(sampler), image.view(), use::sampled.layout};
}

} // namespace stillframe::vulkan
