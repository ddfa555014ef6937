#pragma once

#include <stillframe/resource/mesh.hpp>

namespace stillframe::gltf {

/// Exporters write zero or NaN wherever they could not work out a normal, a tangent or a UV, and
/// most viewers never notice. This puts something harmless there, and gives normals and tangents
/// unit length. It leaves positions alone. The indices must be filled in and within the vertices.
void mend_attributes(MeshDesc& mesh);

} // namespace stillframe::gltf
