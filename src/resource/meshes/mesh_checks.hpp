#pragma once

#include <stillframe/resource/mesh.hpp>

namespace stillframe {

[[nodiscard]] Result<> check_mesh(const MeshDesc& desc);
[[nodiscard]] Result<> check_host_mesh(const HostMeshDesc& desc);

} // namespace stillframe
