#pragma once

#include <stillframe/gltf/load.hpp>
#include <stillframe/scene/scene.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace stillframe::gltf {

class Level;
struct LevelPlan;

/// Makes an object for each of the asset's nodes, with their hierarchy, under a new root that
/// stands at `transform`. They look as the spawned model does at rest. A node with a light is that
/// light, so `LightId{object}` names it. As with `Scene::spawn`, no camera is made.
///
/// Every object gets `settings` and `mobility`, but a hidden node starts hidden, and what a clip
/// can move is `Moving`. `asset.model` may have been replaced by a model with the same parts and
/// joints, such as one with detail levels. If it fails, the scene is as it was.
[[nodiscard]] Result<Level> instantiate(Scene& scene, const Asset& asset,
                                        const Transform& transform = {},
                                        Mobility mobility = Mobility::Still,
                                        const ObjectSettings& settings = {});

/// Which object `instantiate` made of which node. The objects are the scene's, to move, hide or
/// destroy as any others, and they outlive this. It does not hear of that, so it goes on giving
/// the handles of those that are gone. It needs the asset no longer, and any thread may read it.
class Level {
public:
    /// Destroy it to remove them all.
    [[nodiscard]] ObjectId root() const { return root_; }
    [[nodiscard]] std::span<const Node> nodes() const;
    /// One for each of the nodes.
    [[nodiscard]] std::span<const ObjectId> objects() const { return objects_; }

    /// The object of the first node of that name, depth first: of all, or of those that the file
    /// has below `within`.
    [[nodiscard]] Result<ObjectId> find(std::string_view name, ObjectId within = {}) const;
    /// Null for the root, and for an object of anything else.
    [[nodiscard]] const Node* node_of(ObjectId object) const;

    /// Plays the model's clips on this level alone. It sets all that any of them drives, which is
    /// at rest unless a playing one does, and passes over objects that are gone. The pose is
    /// evaluated in this call, seen or not. A bad animation changes nothing. Since this is many
    /// edits, a scene that refuses one keeps those before it.
    [[nodiscard]] Result<> set_animation(Scene& scene, const Animation& animation) const;

private:
    friend Result<Level> instantiate(Scene& scene, const Asset& asset, const Transform& transform,
                                     Mobility mobility, const ObjectSettings& settings);

    std::shared_ptr<const Tree> tree_;
    std::shared_ptr<const LevelPlan> plan_;
    ObjectId root_;
    std::vector<ObjectId> objects_;
    std::vector<std::uint32_t> by_object_; ///< The nodes, in rising order of their handles.
    std::vector<MaterialId> materials_;    ///< Its own copies of those that clips drive.
};

} // namespace stillframe::gltf
