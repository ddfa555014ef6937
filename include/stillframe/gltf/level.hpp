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

/// Makes an object for each of the asset's nodes, with their hierarchy, under a new root object at
/// `transform`. They look as the spawned model does in its rest pose. A node with a light becomes
/// that light, so `LightId{object}` names it. As with `Scene::spawn`, no camera is made.
///
/// Every object gets `settings` and `mobility`, except that a hidden node starts hidden, and a node
/// that a clip can move is `Moving`. You may have replaced `asset.model` by a model with the same
/// parts and joints, such as one with levels of detail. If the call fails, the scene is as it was.
[[nodiscard]] Result<Level> instantiate(Scene& scene, const Asset& asset,
                                        const Transform& transform = {},
                                        Mobility mobility = Mobility::Still,
                                        const ObjectSettings& settings = {});

/// A table of which object `instantiate` made of which node. The objects belong to the scene, where
/// you can move, hide or destroy them like any others, and they outlive this table. It goes on
/// returning the handles of objects that have been destroyed. It does not need the asset, and any
/// thread may read it.
class Level {
public:
    /// The ancestor of all the level's objects. Destroy it to remove them all.
    [[nodiscard]] ObjectId root() const { return root_; }
    /// The file's nodes, as `Asset::nodes` gives them.
    [[nodiscard]] std::span<const Node> nodes() const;
    /// The object of each of `nodes`.
    [[nodiscard]] std::span<const ObjectId> objects() const { return objects_; }

    /// The object of the first node with that name, searching depth first. With `within`, only that
    /// node's descendants are searched. Fails with `UnknownName` if there is none.
    [[nodiscard]] Result<ObjectId> find(std::string_view name, ObjectId within = {}) const;
    /// The node that an object was made of. It is null for the root, and for objects that are not
    /// of this level.
    [[nodiscard]] const Node* node_of(ObjectId object) const;

    /// Plays the model's clips on this level alone, whether or not it is in view. It sets what the
    /// animation's own clips and overrides drive, at any weight, and leaves the rest as it is. It
    /// skips destroyed objects, and any model or material of yours that the clips do not fit.
    ///
    /// It fails as `evaluate_pose` does, and on a pose that the scene would refuse. Either changes
    /// nothing. If memory runs out, some objects may have moved, and the next call moves the rest.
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
