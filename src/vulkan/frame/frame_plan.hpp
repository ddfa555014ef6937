#pragma once

#include "vulkan/frame/draw_table.hpp"
#include "vulkan/frame/frame_instances.hpp"
#include "vulkan/frame/frame_materials.hpp"
#include "vulkan/frame/frame_tables.hpp"
#include "vulkan/frame/submission.hpp"
#include "vulkan/frame/triangle_filter.hpp"
#include "vulkan/resources/device_texture.hpp"

namespace stillframe::vulkan {

struct PlanSettings {
    std::size_t upload_budget = std::numeric_limits<std::size_t>::max();
    /// The plan will never be recorded, so its pipelines are only asked for.
    bool warms_up = false;
    bool drops_triangles = false;
    /// The device may be given an earlier frame's palettes in place of this one's.
    bool reuses_palettes = false;
};

/// A frame is made in two steps. First each pass plans: it adds to the tables, and asks for the
/// meshes, textures, images and pipelines that it will need, which are staged or made on demand.
/// Then the tables go up, and each pass records. This is what the passes share while they plan.
class FramePlan {
public:
    FramePlan(const Snapshot& snapshot, Resources& lasting, Submission& current,
              std::pmr::memory_resource& memory, const PlanSettings& chosen);

    /// By its index in the snapshot, as are the next two. It is null for the whole frame if the
    /// budget has no room for it.
    [[nodiscard]] const DeviceMesh* mesh(std::uint32_t index) {
        const PlannedMesh& planned = meshes_[index];
        return planned.copy != nullptr || planned.postponed ? planned.copy : plan_mesh(index);
    }
    [[nodiscard]] vk::DescriptorSet extras_of(std::uint32_t mesh_index);
    /// Where the gate finds the mesh's full geometry among the words.
    [[nodiscard]] std::uint32_t geometry_words_of(std::uint32_t mesh_index);

    // These three ignore the budget.
    [[nodiscard]] const DeviceMesh& mesh(const MeshRef& mesh);
    [[nodiscard]] const DeviceMesh& stock_mesh(const MeshRef& mesh);
    [[nodiscard]] Descriptor texture(const TextureRef& texture, Reading reading,
                                     const Sampler& sampler);
    /// Whether the device has that texture, or the budget has room for it.
    [[nodiscard]] bool affords(const Texture& texture, Reading reading);

    [[nodiscard]] const DeviceImage& attachment(const ImageDesc& desc,
                                                AttachmentRole role = AttachmentRole::Camera);
    /// Null in a warm-up.
    [[nodiscard]] vk::Pipeline pipeline(const PipelineKey& key);

    /// For a binding that the shader will not read.
    [[nodiscard]] const Descriptor& white() const { return white_; }

    /// The maps of the sky's environment, or white if it has none.
    [[nodiscard]] const Descriptor& reflections() const { return reflections_; }
    /// Likewise its image.
    [[nodiscard]] Descriptor sky_image();

    /// Ends the planning, and sends the device all that the frame will read.
    [[nodiscard]] UploadedTables upload(FrameUpload& ring);

    const Snapshot& frame;
    Resources& resources;
    const Limits& limits;
    Submission& submission;
    /// For whatever a pass keeps until it has recorded.
    std::pmr::memory_resource& arena;
    const PlanSettings settings;
    FrameTables tables;
    FrameInstances instances;
    FrameMaterials materials;
    DrawTable draws;
    TriangleFilter triangles;
    std::size_t postponed = 0; ///< Meshes and materials.
    std::size_t shadow_maps_drawn = 0;
    std::size_t shadow_maps_halved = 0;

private:
    /// What is not set has not been asked for yet.
    struct PlannedMesh {
        const DeviceMesh* copy = nullptr;
        vk::DescriptorSet extras;
        std::uint32_t geometry_words = no_index;
        bool postponed = false;
    };

    [[nodiscard]] bool has_budget() const;
    const DeviceMesh* plan_mesh(std::uint32_t index);
    const DeviceMesh& resident(Store& store, const MeshRef& mesh);
    const DeviceImage& resident(Store& store, const TextureRef& texture, Reading reading);

    Descriptor white_;
    Descriptor reflections_;
    std::size_t stock_bytes_;
    std::pmr::vector<PlannedMesh> meshes_;
};

} // namespace stillframe::vulkan
