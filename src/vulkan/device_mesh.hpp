#pragma once

#include "vulkan/staging.hpp"

#include <stillframe/resource/mesh.hpp>

namespace stillframe::vulkan {

/// Where one form of a mesh lies in its block's buffer, in the units that a draw takes.
struct Geometry {
    vk::Buffer buffer;
    std::uint32_t index_count = 0;
    std::uint32_t first_index = 0;
    std::int32_t first_vertex = 0;
};

/// A mesh in device-local memory.
class DeviceMesh {
public:
    /// No less than it will take.
    [[nodiscard]] static std::size_t most_bytes(const MeshDesc& mesh);

    DeviceMesh(const MeshDesc& mesh, Staging& staging);

    /// `RigidVertex` or `SkinnedVertex`.
    [[nodiscard]] const Geometry& full() const { return full_; }
    /// Positions alone, before any deformation.
    [[nodiscard]] const Geometry& outline() const { return outline_; }
    [[nodiscard]] vk::DescriptorBufferInfo extras() const {
        return {memory_.buffer(), memory_.offset(), extras_size_};
    }
    [[nodiscard]] std::size_t byte_size() const { return memory_.size(); }

private:
    Allocation memory_;
    std::size_t extras_size_;
    Geometry full_;
    Geometry outline_;
};

} // namespace stillframe::vulkan
