#pragma once

#include "support/stage.hpp"

#include <map>

namespace stillframe::test {

/// A hash of each thing that can be seen of a scene, by name. It holds no handle, no version and no
/// order of instances, so two scenes that were built alike compare equal.
using Observations = std::map<std::string, std::uint64_t>;

/// A small scene with some of everything, in the middle of a step. Its objects are told apart by
/// their user data.
struct Village : Stage {
    /// With `shown`, it has been prepared since its last edit, and that frame is still held.
    explicit Village(bool shown);

    /// Each has user data of its own.
    [[nodiscard]] std::vector<ObjectDesc> newcomers(std::size_t count) const;
    [[nodiscard]] ModelRef new_model() const;

    /// By every getter, and by a new frame.
    [[nodiscard]] Observations observe();
    [[nodiscard]] static Observations observe(const Snapshot& frame);

    TextureRef texture = ok(Texture::create({.size = {1, 1}, .rgba = {1, 2, 3, 4}}));
    MeshId skinned_mesh;
    MeshId spare_mesh;
    MaterialId glass;
    MaterialId textured;
    MaterialId spare_material;
    ModelRef house_model;
    ModelRef walker_model;

    ObjectId still;
    ObjectId moving;
    ObjectId house;
    ObjectId walker;
    ObjectId idler; ///< A figure that has never been posed.
    ObjectId cloth; ///< A lone mesh that can be skinned and morphed.
    ObjectId cart;  ///< With moving and still children.
    ObjectId passenger;
    LightId sun;
    DecalId decal;
    std::vector<ObjectId> crowd; ///< Still and moving by turns.

    /// All that `observe` asks about. A call that makes an object adds it here.
    std::vector<ObjectId> objects;
    std::vector<MeshId> meshes;
    std::vector<MaterialId> materials;
    std::optional<Snapshot> held;
};

} // namespace stillframe::test
