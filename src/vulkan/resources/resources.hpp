#pragma once

#include "vulkan/pipelines/pipelines.hpp"
#include "vulkan/resources/attachments.hpp"
#include "vulkan/resources/device_mesh.hpp"
#include "vulkan/resources/kept_shadows.hpp"
#include "vulkan/resources/motion_history.hpp"
#include "vulkan/resources/residency.hpp"
#include "vulkan/resources/samplers.hpp"
#include "vulkan/resources/version_store.hpp"

namespace stillframe::vulkan {

/// Meshes and textures on the device.
class Store {
public:
    Residency<DeviceMesh> meshes;
    Residency<DeviceImage> textures;

    void abandon(std::uint64_t fence);
    void release_dead(std::uint64_t completed);
    void release_idle(std::uint64_t completed);
    /// Releases those that have gone unused the longest, and at the latest since that fence: at
    /// least so many bytes, if it has them. Gives how many it released.
    std::size_t evict(std::uint64_t through, std::size_t bytes);

private:
    std::uint64_t evicted_through_ = 0; ///< No copy was last used this early.
};

/// What lasts on the device from frame to frame.
struct Resources {
    Resources(DeviceRef shared_device, const RendererSettings& settings);
    Resources(const Resources&) = delete;

    [[nodiscard]] std::array<DeviceArray*, 4> arrays() {
        return {&blocks.array(), &materials.array(), &stream, &gated_commands};
    }
    /// That submission will never run, so what it was to fill holds nothing.
    void abandon(std::uint64_t fence);

    DeviceRef device;
    Bindings bindings;
    Pipelines pipelines;
    Samplers samplers;
    Attachments attachments;
    KeptShadows shadows;
    MotionHistory motion;
    Store scene; ///< The copies of what snapshots hold.
    Store stock; ///< The copies of the three below.
    VersionStore blocks;
    VersionStore materials;
    DeviceArray stream;         ///< An `InstanceRecord` for each entry of the frame.
    DeviceArray gated_commands; ///< For one camera after another.

    MeshRef cube;     ///< [-1/2, 1/2]³, for proxies and decals.
    MeshRef segment;  ///< From the origin to 1 on x, for debug lines.
    TextureRef white; ///< For the slots that a material leaves empty.
};

} // namespace stillframe::vulkan
