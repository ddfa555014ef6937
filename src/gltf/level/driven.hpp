#pragma once

#include "gltf/scene/tree.hpp"

#include <stillframe/scene/scene.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace stillframe::gltf {

/// What a model's clips do to the materials and the lights of its levels.
class DrivenParameters {
public:
    DrivenParameters() = default;
    DrivenParameters(const Model& model, const Tree& tree);

    /// How many of the model's materials a clip drives.
    [[nodiscard]] std::size_t material_count() const { return materials_.size(); }

    /// Gives the object its level's own copy of each driven material of `look`, so that levels
    /// play apart. `copies` has `material_count` handles, which start empty. The objects own them.
    [[nodiscard]] Result<> dress(Scene& scene, ObjectId object, const Model& look,
                                 std::span<MaterialId> copies) const;

    /// For an animation that has been checked. There is an object for each node.
    [[nodiscard]] Result<> play(Scene& scene, const Model& model, const Animation& animation,
                                std::span<const ObjectId> objects,
                                std::span<const MaterialId> copies) const;

private:
    struct DrivenMaterial {
        std::size_t copy = 0;
        Material rest;
        std::set<std::string> parameters;
    };

    std::map<Version, DrivenMaterial> materials_;
    std::vector<Tree::Lamp> lamps_;
};

/// The light as a model with that description shines it.
[[nodiscard]] Light scaled_for(const ModelDesc& model, Light light);

} // namespace stillframe::gltf
