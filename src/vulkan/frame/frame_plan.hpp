#pragma once

#include "vulkan/frame/draw_table.hpp"
#include "vulkan/frame/frame_instances.hpp"
#include "vulkan/frame/frame_tables.hpp"
#include "vulkan/frame/submission.hpp"

namespace stillframe::vulkan {

/// One of the snapshot's meshes. What is not set has not been asked for yet.
struct PlannedMesh {
    const DeviceMesh* copy = nullptr;
    vk::DescriptorSet extras;
    std::uint32_t geometry_words = no_index;
};

/// One of the snapshot's materials, ready to bind.
struct PlannedMaterial {
    MaterialBinding binding;
    Features features = 0; ///< Its filled slots and its alpha mode.
    bool reads_later_uv_sets = false;
};

/// A frame is made in two steps. First each pass plans: it adds to the tables, and asks for the
/// meshes, textures, images and pipelines that it will need, which are staged or made on demand.
/// Then the tables go up, and each pass records. This is what the passes share while they plan.
class FramePlan {
public:
    FramePlan(const Snapshot& snapshot, Resources& lasting, Submission& current,
              std::pmr::memory_resource& memory);

    /// By its index in the snapshot, as are the next three.
    [[nodiscard]] const DeviceMesh& mesh(std::uint32_t index) {
        const DeviceMesh*& copy = meshes_[index].copy;
        return *(copy != nullptr ? copy : copy = &mesh(frame.meshes()[index]));
    }
    [[nodiscard]] vk::DescriptorSet extras_of(std::uint32_t mesh_index);
    /// Where the gate finds the mesh's full geometry among the words.
    [[nodiscard]] std::uint32_t geometry_words_of(std::uint32_t mesh_index);
    [[nodiscard]] const PlannedMaterial& material(std::uint32_t index);

    [[nodiscard]] const DeviceMesh& mesh(const MeshRef& mesh);
    [[nodiscard]] const DeviceMesh& stock_mesh(const MeshRef& mesh);
    [[nodiscard]] const DeviceImage& attachment(const ImageDesc& desc,
                                                AttachmentRole role = AttachmentRole::Camera);
    [[nodiscard]] vk::Pipeline pipeline(const PipelineKey& key) {
        return resources.pipelines.get(key);
    }

    /// For a binding that the shader will not read.
    [[nodiscard]] const Descriptor& white() const { return white_; }

    /// Ends the planning, and sends the device all that the frame will read.
    [[nodiscard]] UploadedTables upload(FrameUpload& ring);

    const Snapshot& frame;
    Resources& resources;
    const Limits& limits;
    Submission& submission;
    /// For whatever a pass keeps until it has recorded.
    std::pmr::memory_resource& arena;
    FrameTables tables;
    FrameInstances instances;
    DrawTable draws;

private:
    void place_materials();
    vk::DescriptorSet material_set(const FrameMaterial& material);
    const DeviceMesh& resident(Store& store, const MeshRef& mesh);
    Descriptor resident(Store& store, const TextureRef& texture, ColorSpace space,
                        const Sampler& sampler);

    Descriptor white_;
    vk::DescriptorSet untextured_;
    std::pmr::vector<PlannedMesh> meshes_;
    std::pmr::vector<PlannedMaterial> materials_;
};

} // namespace stillframe::vulkan
