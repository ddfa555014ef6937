#pragma once

// The immutable things that Python holds. Each is wrapped, so that None is never taken for one.

#include <stillframe/gltf/load.hpp>
#include <stillframe/resource/environment.hpp>
#include <stillframe/resource/mesh.hpp>
#include <stillframe/resource/texture.hpp>

namespace stillframe::python {

struct BoundTexture {
    TextureRef texture;
};

struct BoundEnvironment {
    EnvironmentRef environment;
};

struct BoundMesh {
    MeshRef mesh;
};

/// `stillframe.Model`. One that was made from a mesh has no nodes.
using BoundModel = gltf::Asset;

} // namespace stillframe::python
