#pragma once

#include <stillframe/resource/mesh.hpp>

namespace stillframe {

/// Around a mesh's vertices once they are morphed and skinned. Each span is either empty, or has
/// one element for each of the mesh's morph targets or joints.
[[nodiscard]] Box deformed_bounds(const Mesh& mesh, std::span<const float> weights,
                                  std::span<const Matrix3x4> palette);

} // namespace stillframe
