#pragma once

#include "gltf/materials/images.hpp"
#include "gltf/materials/material_values.hpp"

#include <map>
#include <utility>
#include <vector>

namespace stillframe::gltf {

/// The materials that a scene uses. `plan` reads one, and `decode` gives them all their textures.
class Materials {
public:
    struct Plan {
        Json json;
        MaterialValues values;
        std::vector<std::pair<PbrTexture*, const TextureRef*>> textures;
        Material material;
    };

    Materials(const Json& root, Images& images, Notes& notes)
        : root_(root), images_(images), notes_(notes) {}

    /// Where `decode` will put the material that `index` refers to, or glTF's default material.
    [[nodiscard]] const Material& plan(const Json& index);
    /// Null unless the scene uses the file's material of that number.
    [[nodiscard]] Plan* find(std::uint32_t number) {
        const auto found = plans_.find(number);
        return found != plans_.end() ? &found->second : nullptr;
    }
    /// Call it once every material is planned, and it is known which of their layers are animated.
    void plan_textures();
    /// Call it after `Images::decode`.
    void decode();

private:
    void plan_texture(Plan& plan, const TextureUse& use);
    void drop_spare_textures(Plan& plan);

    Json root_;
    Images& images_;
    Notes& notes_;
    std::map<std::uint32_t, Plan> plans_;
};

} // namespace stillframe::gltf
