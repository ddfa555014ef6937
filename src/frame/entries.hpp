#pragma once

#include <stillframe/frame/instances.hpp>

#include <algorithm>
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

/// What an instance's mesh reads of a frame's palettes or morph weights: up to `count` of them from
/// `first`, or none if that is `no_index`.
template <class T>
[[nodiscard]] std::span<const T> pose_run(std::span<const T> all, std::uint32_t first,
                                          std::size_t count) {
    return first == no_index ? all.first(0)
                             : all.subspan(first, std::min(count, all.size() - first));
}

} // namespace stillframe
