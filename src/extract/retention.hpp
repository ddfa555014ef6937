#pragma once

#include "extract/frame_work.hpp"
#include "extract/version_table.hpp"

namespace stillframe {

/// Gives the frame its own hold on each version that it names, once, found by identity.
class Retention {
public:
    explicit Retention(ArrayLedger& ledger)
        : meshes_(ledger), materials_(ledger), textures_(ledger), layouts_(ledger),
          blocks_(ledger) {}

    void start(const FrameWork& work);

    /// The index in the frame of what a key draws.
    [[nodiscard]] std::uint32_t mesh(const FrameWork& work, const DrawOrder::Drawn& drawn) {
        const KnownMesh& known = known_meshes_[drawn.mesh_level];
        return known.frame == frame_ ? known.index : retain_mesh(work, drawn);
    }

    /// The index in the frame of the version that is now in a slot.
    [[nodiscard]] std::uint32_t material(const FrameWork& work, std::uint32_t slot) {
        if (slot != last_slot_) {
            last_slot_ = slot;
            last_material_ = retain(work.frame, work.world.catalog.materials[slot]);
        }
        return last_material_;
    }

    /// Copies the materials' blocks, now that the size of each layout's group is known.
    [[nodiscard]] Result<> finish(FrameStorage& frame);

private:
    struct KnownMesh {
        std::uint64_t frame = 0;
        std::uint32_t index = 0;
    };

    std::uint32_t retain_mesh(const FrameWork& work, const DrawOrder::Drawn& drawn);
    std::uint32_t retain(FrameStorage& frame, const Material& material);

    VersionTable meshes_;
    VersionTable materials_;
    VersionTable textures_;
    VersionTable layouts_;
    ReusedArray<const std::byte*> blocks_; ///< By material. They are the scene's, until `finish`.
    std::vector<KnownMesh> known_meshes_;  ///< By mesh level, to spare most draws a look-up.
    std::uint64_t frame_ = 0;
    std::uint32_t last_slot_ = no_index;
    std::uint32_t last_material_ = 0;
};

} // namespace stillframe
