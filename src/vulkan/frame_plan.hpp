#pragma once

#include "vulkan/frame_tables.hpp"
#include "vulkan/resources.hpp"
#include "vulkan/submission.hpp"

namespace stillframe::vulkan {

/// One of the snapshot's materials, ready to bind.
struct PlannedMaterial {
    std::uint32_t block = 0;
    MaterialImages images;
    Features features = 0; ///< Its filled slots and its alpha mode.
    bool reads_later_uv_sets = false;
};

/// A frame is made in two steps. First each pass plans: it adds to the tables, and asks for the
/// meshes, textures, images and pipelines that it will need, which are staged or made on demand.
/// Then the tables go up, and each pass records. This is what the passes share while they plan.
class FramePlan {
public:
    FramePlan(const Snapshot& snapshot, Resources& lasting, Submission& current);

    /// By its index in the snapshot.
    [[nodiscard]] const DeviceMesh& mesh(std::uint32_t index);
    [[nodiscard]] const DeviceMesh& mesh(const MeshRef& mesh);
    [[nodiscard]] const DeviceMesh& stock_mesh(const MeshRef& mesh);
    [[nodiscard]] const PlannedMaterial& material(std::uint32_t index);
    [[nodiscard]] const DeviceImage& attachment(const ImageDesc& desc,
                                                AttachmentRole role = AttachmentRole::Camera);
    [[nodiscard]] vk::Pipeline pipeline(const PipelineKey& key);
    [[nodiscard]] std::uint32_t add_view(const ViewBlock& block);

    /// For a binding that the shader will not read.
    [[nodiscard]] const vk::DescriptorImageInfo& white() const { return white_; }

    const Snapshot& frame;
    Resources& resources;
    Submission& submission;
    FrameTables tables;

private:
    const DeviceMesh& resident(Store& store, const MeshRef& mesh);
    vk::DescriptorImageInfo resident(Store& store, const TextureRef& texture, ColorSpace space,
                                     const Sampler& sampler);

    vk::DescriptorImageInfo white_;
    std::vector<const DeviceMesh*> meshes_;
    std::vector<std::optional<PlannedMaterial>> materials_;
};

} // namespace stillframe::vulkan
