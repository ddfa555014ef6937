#pragma once

#include "gltf/scene/tree.hpp"

#include <stillframe/scene/scene.hpp>

#include <map>
#include <vector>

namespace stillframe::gltf {

/// Calls `visit(clip, mask)` for each clip that a checked animation names, whatever its weight.
template <class Visit>
void for_each_clip(const Model& model, const Animation& animation, const Visit& visit) {
    const auto visit_named = [&](const Playback& playback, const JointMask& mask) {
        if (playback.clip != no_index) {
            visit(*model.desc().clips[playback.clip], mask);
        }
    };
    visit_named(animation.playing, {});
    visit_named(animation.fading_in, {});
    for (const ClipLayer& layer : animation.layers) {
        visit_named(layer.playback, layer.mask);
    }
}

/// The result of an edit whose values have been checked. The scene can then refuse them only if
/// the host has destroyed what they were for, or replaced it by something that they do not fit.
/// That is the host's choice, and no failure.
[[nodiscard]] Result<> unless_replaced(Result<> edit);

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

    /// Sets those that the animation's clips drive. It must have been checked. There is an object
    /// for each node.
    [[nodiscard]] Result<> play(Scene& scene, const Model& model, const Animation& animation,
                                std::span<const ObjectId> objects,
                                std::span<const MaterialId> copies) const;

private:
    struct DrivenMaterial {
        std::size_t copy = 0;
        Material rest;
    };

    std::map<Version, DrivenMaterial> materials_;
    std::vector<Tree::Lamp> lamps_;
};

/// The light as a model with that description shines it.
[[nodiscard]] Light scaled_for(const ModelDesc& model, Light light);

} // namespace stillframe::gltf
