#pragma once

#include <cstddef>
#include <cstdint>

namespace stillframe {

/// The bytes that a snapshot's arrays use, by kind. Meshes, textures and the blocks of objects at
/// rest are shared, and not counted. Nor are the flat arrays, which are made later.
struct PayloadBytes {
    std::size_t transforms = 0; ///< The placements in the frame's own blocks.
    std::size_t instances = 0;  ///< Their other columns, and the table of all blocks.
    std::size_t draws = 0;      ///< Draws and their entries.
    std::size_t palettes = 0;   ///< Joint matrices and morph weights.
    std::size_t materials = 0;  ///< Parameter blocks.
    std::size_t other = 0;      ///< Views, lights, decals, tests, debug draws and tables.

    /// The sum of them all.
    [[nodiscard]] std::size_t total() const {
        return transforms + instances + draws + palettes + materials + other;
    }
};

/// Why parallel work was thrown away and done again on the calling thread.
struct Fallbacks {
    std::uint32_t rejected = 0;   ///< Batches of which the executor left a task out.
    std::uint32_t exceptions = 0; ///< Batches in which a task or the executor threw.
};

/// Statistics of one frame: what it holds, and what it took to prepare.
struct FrameFigures {
    std::size_t source_objects = 0;   ///< Objects in the scene that have something to draw.
    std::size_t retained_objects = 0; ///< Those that at least one view selected.
    std::size_t draw_entries = 0;     ///< Instances, counted once for each view that draws them.

    std::size_t material_versions_created = 0; ///< By the scene, since the frame before.
    std::size_t material_versions_unique = 0;  ///< Stored in this frame.
    std::size_t material_versions_reused = 0;  ///< Draw entries that found theirs already stored.

    std::size_t evaluated_characters = 0; ///< Objects whose clips were sampled.
    std::size_t unique_poses = 0;         ///< Palettes stored.
    std::size_t pose_joints = 0;          ///< Matrices in those palettes.

    PayloadBytes payload;
    std::size_t scratch_bytes = 0; ///< The most that preparation held beside the snapshot.
    std::size_t tasks = 0;         ///< Given to the executor. Serial work counts none.
    Fallbacks fallbacks;
};

} // namespace stillframe
