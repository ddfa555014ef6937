#pragma once

#include "vulkan/device/flat_map.hpp"

#include <stillframe/frame/snapshot.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace stillframe::vulkan {

/// The order of two preparers' frames is not known.
[[nodiscard]] inline bool was_sealed_after(const FrameId& frame, const FrameId& other) {
    return frame.producer == other.producer && frame.sequence > other.sequence;
}

/// All that decides where the vertices of one instance are.
struct InstanceState {
    ObjectId object;
    std::uint32_t part = 0;
    std::uint16_t continuity = 0;
    const Mesh* mesh = nullptr; ///< The level of detail that was drawn.
    Affine placement;
    glm::vec4 values{0.0F};
    std::span<const Matrix3x4> palette;
    std::span<const float> morph_weights; ///< Other instances' may follow its own.
};

/// The arrays of a frame that its instances' states are read from.
struct InstanceArrays {
    explicit InstanceArrays(const Snapshot& frame);

    /// For one of the draw's entries.
    [[nodiscard]] InstanceState state_of(const Draw& draw, std::uint32_t entry) const;

    std::span<const InstanceBlock> blocks;
    std::span<const std::uint32_t> entries;
    std::span<const MeshRef> meshes;
    std::span<const Matrix3x4> palettes;
    std::span<const Palette> palette_table;
    std::span<const float> morph_weights;
};

/// The instances of a frame that has been drawn. It shares the snapshot's blocks, and lets the rest
/// of it go.
class ShownInstances {
public:
    explicit ShownInstances(const Snapshot& frame);
    ShownInstances(const ShownInstances&) = delete;

    /// Makes the next two answer for that frame. It does nothing if they already do.
    void compare_with(const Snapshot& later);
    /// Whether the instance that an entry of the later frame names is known to be just as it was.
    [[nodiscard]] bool has_rested(std::uint32_t entry) const;
    /// That part of whichever object had that one's slot, or null. With `no_index`, any part. Those
    /// that have rested may be left out.
    [[nodiscard]] const InstanceState* find(ObjectId object, std::uint32_t part) const;

private:
    /// Says, for each block of this frame, whether the later one has it too.
    std::vector<bool> match_blocks(const Snapshot& later);
    void remember(const InstanceState& state);

    FrameId id_;
    detail::Shared blocks_owner_;
    std::uint64_t resting_revision_;
    std::vector<Draw> draws_;
    std::vector<MeshRef> meshes_;
    std::vector<Matrix3x4> palettes_;
    std::vector<Palette> palette_table_;
    std::vector<float> morph_weights_;
    InstanceArrays arrays_;

    FrameId compared_with_;
    std::vector<bool> has_rested_; ///< By block of the later frame.
    std::vector<InstanceState> states_;
    FlatMap<std::uint32_t> by_key_;
};

} // namespace stillframe::vulkan
