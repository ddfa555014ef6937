#pragma once

#include "gltf/io/notes.hpp"
#include "gltf/materials/images.hpp"

#include <stillframe/resource/pbr.hpp>

#include <map>
#include <utility>
#include <vector>

namespace stillframe::gltf {

/// The materials that a scene uses. `plan` reads one, and `decode` gives them all their textures.
class Materials {
public:
    Materials(const Json& root, Images& images, Notes& notes)
        : root_(root), images_(images), notes_(notes) {}

    /// Where `decode` will put the material that `index` refers to, or glTF's default material.
    [[nodiscard]] const Material& plan(const Json& index);
    /// Call it after `Images::decode`.
    void decode();

private:
    struct Plan {
        Json json;
        Pbr pbr;
        std::vector<std::pair<PbrTexture*, const TextureRef*>> textures;
        Material material;
    };

    void plan_textures(Plan& plan);

    Json root_;
    Images& images_;
    Notes& notes_;
    std::map<std::uint32_t, Plan> plans_;
};

} // namespace stillframe::gltf
