#pragma once

// A scene as a plain list, and what a frame of it should show, worked out from nothing each time.

#include <stillframe/scene/scene.hpp>

#include "extract/model/matrix.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace stillframe::test {

struct MeshSlot {
    MeshId id;
    MeshRef mesh;
};

struct MaterialSlot {
    MaterialId id; ///< A model's material has none: ask an object for it.
    Material material;
    bool removed = false;
};

struct ModelSlot {
    ModelRef model;
    std::vector<std::shared_ptr<MaterialSlot>> materials; ///< One for each part.
};

/// A placement as it was given.
struct GivenPlacement {
    Transform transform; ///< For a matrix with no shear, the one that it was made from.
    std::optional<Affine> affine;
    bool sheared = false;
};

/// Whether there is only one sensible path from one to the other.
[[nodiscard]] bool has_one_blend(const GivenPlacement& from, const GivenPlacement& to);

struct GivenPose {
    Animation animation;
    std::vector<Matrix3x4> joints;  ///< From `set_pose`.
    std::vector<Matrix3x4> palette; ///< From `set_palette`.
    std::vector<float> weights;     ///< From `set_morph_weights`.

    // These are about the current step.
    std::optional<Animation> before; ///< Where the clips were, if they have only played on.
    bool cut = false;                ///< The latest pose shows at every blend.
    bool changed = false;            ///< By more than playing on, so only blend 1 is known.
};

struct ListedObject {
    std::string name;
    ObjectId id;
    ListedObject* parent = nullptr;
    Mobility mobility = Mobility::Moving;
    ObjectSettings settings;

    GivenPlacement placement;
    std::optional<GivenPlacement> before; ///< Where it was, if it is blended in this step.
    bool cut = false;                     ///< It is new, or was teleported, in this step.
    // The first frames after these edits. No occlusion result from an earlier frame counts.
    std::uint64_t teleported_in = 0;
    std::uint64_t rebuilt_in = 0; ///< With another mesh or model or, for a camera, another lens.

    std::shared_ptr<MeshSlot> mesh;
    std::shared_ptr<ModelSlot> model;
    std::vector<std::shared_ptr<MaterialSlot>> materials; ///< One for each part.
    GivenPose pose;
    std::optional<Camera> camera;
    std::optional<Light> light;

    [[nodiscard]] bool is_within(const ListedObject& ancestor) const;
};

[[nodiscard]] std::string description_of(const ListedObject& object);

/// In the order that they were made.
using ObjectList = std::vector<std::unique_ptr<ListedObject>>;

/// Where an object is, and how far a library that works in floats may be from that.
struct WorldPlacement {
    Matrix matrix;
    double stretch = 1.0; ///< The product of its own and its ancestors'.
    double tolerance = 1e-3;
    bool in_motion = false;          ///< It or an ancestor is blended in this step.
    std::uint64_t teleported_in = 0; ///< The latest of its own and its ancestors'.

    [[nodiscard]] WorldPlacement then(const Matrix& local) const;
    /// `distance` is from the origin that `found` was relative to.
    [[nodiscard]] bool matches(const Matrix& found, double distance = 0.0) const;
};

[[nodiscard]] WorldPlacement world_placement(const ListedObject& object, float blend);

struct ShownObject {
    const ListedObject* listed = nullptr;
    WorldPlacement world;
    std::size_t first_part = 0;
    bool pose_is_known = true;
    /// Around all its parts, if nothing can deform it. Otherwise it is empty.
    Sphere rigid_bounds;
};

struct ShownPart {
    std::size_t object = 0; ///< In `ShownScene::objects`.
    std::uint32_t part = 0;
    const Mesh* mesh = nullptr; ///< The finest level.
    const Material* material = nullptr;
    WorldPlacement world;
    std::vector<Matrix> palette;
    std::vector<float> weights; ///< Empty means all zero.
    /// In the world: its vertices as a shader would leave them, and last their mean.
    std::vector<glm::dvec3> points;
    Sphere sphere; ///< Its mesh's, in the world, with no deformation.

    [[nodiscard]] bool is_deformed() const { return !palette.empty() || !weights.empty(); }
};

/// It points into the list, so it is good until the next edit.
struct ShownScene {
    std::vector<ShownObject> objects;
    std::vector<ShownPart> parts;

    ShownScene(const ObjectList& list, float blend);
};

/// Every skin's palette, one after another.
[[nodiscard]] std::vector<Matrix3x4> palettes_of(const Model& model,
                                                 std::span<const Matrix3x4> joints);

} // namespace stillframe::test
