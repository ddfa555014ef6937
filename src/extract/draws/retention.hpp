#pragma once

#include "base/prefetch.hpp"
#include "extract/draws/draw_order.hpp"
#include "extract/draws/version_table.hpp"
#include "extract/frame_work.hpp"

namespace stillframe {

/// Gives the frame its own hold on each version that it names, once, found by identity.
class Retention {
public:
    explicit Retention(ArrayLedger& ledger)
        : materials_(ledger), textures_(ledger), layouts_(ledger), blocks_(ledger),
          known_meshes_(ledger), known_materials_(ledger), mesh_keys_(ledger), mesh_refs_(ledger) {}

    void start(const FrameWork& work, const BatchTable& batches, const DrawOrder& order);

    /// The index in the frame of the mesh that a rank draws.
    [[nodiscard]] std::uint32_t mesh(const DrawOrder::Drawn& drawn) {
        Known& known = known_meshes_[drawn.mesh_number];
        if (known.frame != sequence_) {
            mesh_keys_.push_back(drawn.key);
            known = {sequence_, mesh_keys_.count() - 1};
        }
        return known.index;
    }

    /// The index in the frame of the version that is now in a slot.
    [[nodiscard]] std::uint32_t material(std::uint32_t slot) {
        Known& known = known_materials_[slot];
        if (known.frame != sequence_) {
            known = {sequence_, retain(batches_->materials[slot].material)};
        }
        return known.index;
    }

    /// Asks for what `material` will read.
    void prefetch_material(std::uint32_t slot) const {
        prefetch(batches_->materials[slot].material.layout());
    }

    /// Takes the meshes, and copies the materials' blocks, now that the size of each layout's group
    /// is known.
    [[nodiscard]] Result<> finish();

private:
    struct Known {
        std::uint64_t frame = 0;
        std::uint32_t index = 0;
    };

    void retain_meshes();
    std::uint32_t retain(const Material& material);

    FrameStorage* frame_ = nullptr;
    const BatchTable* batches_ = nullptr;
    VersionTable materials_;
    VersionTable textures_;
    VersionTable layouts_;
    ReusedArray<const std::byte*> blocks_; ///< By material. They are the scene's, until `finish`.
    ReusedArray<Known> known_meshes_;      ///< By mesh number, to spare most draws a look-up.
    ReusedArray<Known> known_materials_;   ///< By slot, for the same reason.
    ReusedArray<DrawKey> mesh_keys_;       ///< For each mesh of the frame, one that draws it.
    ReusedArray<const MeshRef*> mesh_refs_;
    std::uint64_t sequence_ = 0;
};

} // namespace stillframe
