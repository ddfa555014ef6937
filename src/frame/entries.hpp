#pragma once

#include <stillframe/frame/instances.hpp>

#include <cstdint>
#include <span>

namespace stillframe {

/// The instance that one of `Snapshot::entries` names, within its block.
struct BlockElement {
    const InstanceBlock& block;
    std::uint32_t index;

    [[nodiscard]] const Instance& instance() const { return block.instances[index]; }
    [[nodiscard]] const InstancePlacement& placement() const { return block.placements[index]; }
    [[nodiscard]] glm::vec4 values() const {
        return block.values.empty() ? glm::vec4(0.0F) : block.values[index];
    }
};

[[nodiscard]] inline std::uint32_t block_index_of(std::uint32_t entry) {
    return entry / InstanceBlock::capacity;
}

[[nodiscard]] inline BlockElement element_of(std::span<const InstanceBlock> blocks,
                                             std::uint32_t entry) {
    return {blocks[block_index_of(entry)], entry % InstanceBlock::capacity};
}

} // namespace stillframe
