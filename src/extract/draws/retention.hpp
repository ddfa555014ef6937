#pragma once

#include "extract/draws/draw_order.hpp"
#include "extract/draws/version_table.hpp"
#include "extract/frame_work.hpp"

namespace stillframe {

/// Gives the frame its own hold on each version that it names, once, found by identity.
class Retention {
public:
    explicit Retention(ArrayLedger& ledger)
        : materials_(ledger), textures_(ledger), layouts_(ledger), blocks_(ledger),
          known_meshes_(ledger) {}

    void start(const FrameWork& work, const BatchTable& batches, const DrawOrder& order);

    /// The index in the frame of the mesh that a rank draws.
    [[nodiscard]] std::uint32_t mesh(const DrawOrder::Drawn& drawn) {
        const KnownMesh& known = known_meshes_[drawn.mesh_number];
        return known.frame == sequence_ ? known.index : retain_mesh(drawn);
    }

    /// The index in the frame of the version that is now in a slot.
    [[nodiscard]] std::uint32_t material(std::uint32_t slot) {
        if (slot != last_slot_) {
            last_material_ = retain(batches_->materials[slot].material);
            last_slot_ = slot;
        }
        return last_material_;
    }

    /// Copies the materials' blocks, now that the size of each layout's group is known.
    [[nodiscard]] Result<> finish();

private:
    struct KnownMesh {
        std::uint64_t frame = 0;
        std::uint32_t index = 0;
    };

    std::uint32_t retain_mesh(const DrawOrder::Drawn& drawn);
    std::uint32_t retain(const Material& material);

    FrameStorage* frame_ = nullptr;
    const BatchTable* batches_ = nullptr;
    VersionTable materials_;
    VersionTable textures_;
    VersionTable layouts_;
    ReusedArray<const std::byte*> blocks_; ///< By material. They are the scene's, until `finish`.
    ReusedArray<KnownMesh> known_meshes_;  ///< By mesh number, to spare most draws a look-up.
    std::uint64_t sequence_ = 0;
    std::uint32_t last_slot_ = no_index;
    std::uint32_t last_material_ = 0;
};

} // namespace stillframe
