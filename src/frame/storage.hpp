#pragma once

#include <stillframe/frame/snapshot.hpp>

#include "base/scene_life.hpp"
#include "frame/instance_storage.hpp"
#include "frame/recycler.hpp"

#include <memory>

namespace stillframe {

/// What a `Snapshot` reads. Only its builder can write it, and only until the seal.
struct FrameStorage {
    FrameId id;
    double time = 0.0;
    ClipSpace clip_space;
    Sky sky;
    FrameFigures figures;
    Reply reply;
    std::uint32_t camera_count = 0;
    detail::Shared instance_owner;
    std::shared_ptr<SceneLife> scene_lifetime;
    std::uint64_t resting_revision = 0;

    ArrayLedger ledger;
    ReusedArray<ObjectId> scene_cameras{ledger}; ///< With those that are disabled.
    ReusedArray<View> views{ledger};
    ReusedArray<Draw> draws{ledger};
    ReusedArray<Matrix3x4> palettes{ledger};
    ReusedArray<Palette> palette_table{ledger};
    ReusedArray<float> morph_weights{ledger};
    ReusedArray<MeshRef> meshes{ledger};
    ReusedArray<TextureRef> textures{ledger};
    ReusedArray<FrameMaterial> materials{ledger};
    ReusedArray<FrameTexture> material_textures{ledger};
    ReusedArray<FrameLayout> layouts{ledger};
    ReusedArray<std::byte> material_bytes{ledger};
    ReusedArray<FrameLight> lights{ledger};
    ReusedArray<ViewLight> view_lights{ledger};
    ReusedArray<FrameDecal> decals{ledger};
    ReusedArray<DebugLine> debug_lines{ledger};
    ReusedArray<DebugMesh> debug_meshes{ledger};
    ReusedArray<OcclusionTest> occlusion_tests{ledger};
    ReusedArray<PickRequest> picks{ledger};

    [[nodiscard]] InstanceStorage& instances() const {
        return Recycler<InstanceStorage>::storage_of(instance_owner);
    }
    /// Empties the frame and lets go of its resources, but keeps its memory.
    void clear();
    [[nodiscard]] PayloadBytes payload() const;
};

} // namespace stillframe
