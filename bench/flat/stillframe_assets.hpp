#pragma once

// A workload's meshes and characters, as Stillframe's resources.

#include "flat/workload.hpp"

#include <stillframe/resource/model.hpp>

namespace stillframe::bench {

/// A cube, with two coarser levels if the workload has them. All are named by `mesh`, in digits.
[[nodiscard]] MeshRef rigid_mesh(const Workload& workload, std::uint32_t mesh);

/// One model for each mesh. Those with the same skeleton share its clips.
[[nodiscard]] std::vector<ModelRef> character_models(const Workload& workload);

} // namespace stillframe::bench
