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

    void start();

    /// The index in the frame of what a key draws.
    [[nodiscard]] std::uint32_t mesh(const FrameWork& work, const DrawOrder::Drawn& drawn) {
        const std::uint32_t index = meshes_.number_of(drawn.mesh_version);
        if (index == work.frame.meshes.count()) {
            const MeshRef& finest = work.world.catalog.meshes[drawn.mesh];
            work.frame.meshes.push_back(
                drawn.level == 0 ? finest : finest->desc().coarser[drawn.level - 1].mesh);
        }
        return index;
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
    std::uint32_t retain(FrameStorage& frame, const Material& material);

    VersionTable meshes_;
    VersionTable materials_;
    VersionTable textures_;
    VersionTable layouts_;
    ReusedArray<const std::byte*> blocks_; ///< By material. They are the scene's, until `finish`.
    std::uint32_t last_slot_ = no_index;
    std::uint32_t last_material_ = 0;
};

} // namespace stillframe
