#pragma once

#include "vulkan/device.hpp"
#include "vulkan/shader_data.hpp"

#include <vector>

namespace stillframe::vulkan {

/// Where a frame's tables went. Each has at least one element, so that it can be bound.
struct UploadedTables {
    vk::DescriptorBufferInfo instances;
    vk::DescriptorBufferInfo commands;
    vk::DescriptorBufferInfo blocks;
    vk::DescriptorBufferInfo vectors;
    vk::DescriptorBufferInfo words;
    vk::DescriptorBufferInfo palettes;
    std::uint32_t slot = 0;
    std::uint64_t slot_generation = 0;
};

/// All that a frame's shaders and draw calls read, gathered to go through the ring as one batch.
class FrameTables {
public:
    FrameTables(const Snapshot& frame, const Limits& limits);

    /// A view's or a material's uniforms. Gives the offset to bind.
    [[nodiscard]] std::uint32_t add_block(std::span<const std::byte> bytes);
    /// The records of those instances of the snapshot. Gives the first's index, as do the next.
    [[nodiscard]] std::uint32_t add_instances(std::span<const std::uint32_t> indices);
    std::uint32_t add_instance(const InstanceRecord& record);
    template <class Record>
    std::uint32_t add_record(const Record& record) {
        static_assert(sizeof record % sizeof(glm::vec4) == 0);
        const std::uint32_t first = vector_count();
        append(vectors_, std::as_bytes(std::span(&record, 1)));
        return first;
    }

    [[nodiscard]] std::uint32_t vector_count() const {
        return static_cast<std::uint32_t>(vectors_.size() / sizeof(glm::vec4));
    }
    /// They start with the snapshot's morph weights.
    [[nodiscard]] std::vector<std::uint32_t>& words() { return words_; }
    [[nodiscard]] std::vector<Command>& commands() { return commands_; }

    /// This is where a frame waits for the device, if the policy says to.
    [[nodiscard]] UploadedTables upload(Recording& recording, UploadPolicy policy) const;

private:
    static void append(std::vector<std::byte>& table, std::span<const std::byte> bytes);
    void check_sizes() const;
    void point_at_reused(std::span<const std::uint32_t> first_joints,
                         std::span<std::byte> uploaded) const;

    const Snapshot& frame_;
    const Limits& limits_;
    std::vector<InstanceRecord> instances_;
    std::vector<std::uint32_t> skinned_; ///< Which of those have a palette.
    std::vector<Command> commands_;
    std::vector<std::byte> blocks_;
    std::vector<std::byte> vectors_; ///< A blank shadow record comes first.
    std::vector<std::uint32_t> words_;
};

} // namespace stillframe::vulkan
