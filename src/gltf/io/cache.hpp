#pragma once

#include "gltf/io/text.hpp"
#include "gltf/io/weak_table.hpp"

#include <stillframe/gltf/load.hpp>

#include <functional>
#include <string>

namespace stillframe::gltf {

/// The inside of a `Cache`. Things are equal only if all their bytes are.
class CacheStore {
public:
    /// The texture of that image file, from `decode` unless it is known. Two threads may both
    /// decode a new one, and then both get the first's.
    [[nodiscard]] TextureRef texture(Bytes file, ColorSpace color_space, TextureFormat wish,
                                     const std::function<TextureRef()>& decode);
    /// An equal mesh that is known, or else this one. It must have no detail levels.
    [[nodiscard]] MeshRef share(const MeshRef& mesh);

private:
    /// The references to its texture own this, so the file goes when the texture does.
    struct Image {
        std::string file;
        TextureFormat wish = TextureFormat::Rgba8;
        TextureRef texture;
    };

    WeakTable<Image> images_;
    WeakTable<Mesh> meshes_;
};

} // namespace stillframe::gltf
