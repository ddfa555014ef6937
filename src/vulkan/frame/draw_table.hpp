#pragma once

#include "vulkan/frame/frame_upload.hpp"
#include "vulkan/resources/device_mesh.hpp"

#include <memory_resource>
#include <vector>

namespace stillframe::vulkan {

/// A material's descriptor set, and where its block lies in that set's buffer.
struct MaterialBinding {
    vk::DescriptorSet set;
    std::uint32_t block = 0;
    std::uint32_t filled_slots = 0; ///< For a shader that branches on them.

    friend bool operator==(const MaterialBinding&, const MaterialBinding&) = default;
};

/// All that must be the same for draws to go out in one call.
struct DrawState {
    vk::Pipeline pipeline;
    vk::Buffer geometry;
    vk::DescriptorSet extras; ///< Only if the shader reads them.
    MaterialBinding material; ///< Likewise.
    vk::CullModeFlags cull;
    bool clockwise = false;
    bool tests_depth = true;
    bool writes_depth = true;
    bool draws_markers = false; ///< Its instances are among the markers, and not in the stream.
    bool is_filtered = false;   ///< Its indices are the table's, and not in `geometry`.

    friend bool operator==(const DrawState&, const DrawState&) = default;
};

/// Draws in a row that share their state.
struct Batch {
    DrawState state;
    std::uint32_t first = 0; ///< In the table's commands, or in those that the gate makes.
    std::uint32_t count = 0;
    bool gated = false;
    /// Its first command among those that were uploaded. With none, it is drawn call by call.
    std::uint32_t uploaded = no_index;
};

/// The draws of all of a frame's lists.
struct DrawTable {
    using Command = vk::DrawIndexedIndirectCommand;

    explicit DrawTable(std::pmr::memory_resource& arena)
        : batches(&arena), commands(&arena), gated(&arena), indices(&arena) {}

    void upload_gated(FrameUpload& upload);
    /// Before the commands.
    void upload_indices(FrameUpload& upload);
    /// An indirect call saves the host time, but its commands must be sent. So batches get one
    /// only for as long as the commands, and the gated draws, stay within that many bytes.
    /// Filtered ones always do.
    void upload_commands(FrameUpload& upload, std::size_t allowance);

    std::pmr::vector<Batch> batches;
    std::pmr::vector<Command> commands;
    std::pmr::vector<GatedDraw> gated;
    std::uint32_t most_gated = 0;            ///< In one list.
    std::pmr::vector<std::uint32_t> indices; ///< What `TriangleFilter` has kept.

    Descriptor uploaded_gated;
    Descriptor uploaded_commands;
    vk::Buffer index_buffer; ///< The one that `indices` went to.
};

} // namespace stillframe::vulkan
