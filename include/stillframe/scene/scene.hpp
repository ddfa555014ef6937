#pragma once

#include <stillframe/animation/animation.hpp>
#include <stillframe/base/error.hpp>
#include <stillframe/base/executor.hpp>
#include <stillframe/scene/object.hpp>
#include <stillframe/scene/queries.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace stillframe {

class World;

/// The editable world. Use it from one thread at a time.
///
/// Every edit is checked first, in release builds too: one that fails names the cause and changes
/// nothing, also when memory runs out, and one bad element refuses a whole batch. While a frame is
/// being prepared every edit fails with `SceneBeingRead`. A scene that has been moved from may only
/// be assigned to or destroyed.
class Scene {
public:
    Scene();
    Scene(Scene&&) noexcept;
    Scene& operator=(Scene&&) noexcept;
    ~Scene();

    [[nodiscard]] SceneGeneration generation() const;
    /// Removes everything and starts a new generation. Every handle becomes stale.
    [[nodiscard]] Result<> clear();

    // Meshes and materials. A handle stands for whichever version is current, so an edit through it
    // reaches every object that uses the handle, and no frame that is already sealed.

    [[nodiscard]] Result<MeshId> add_mesh(MeshRef mesh);
    [[nodiscard]] Result<MaterialId> add_material(const Material& material);
    [[nodiscard]] Result<MeshRef> mesh(MeshId id) const;
    [[nodiscard]] Result<Material> material(MaterialId id) const;

    /// It fails if an object that shows the mesh has a palette or weights that the new one would
    /// not fit.
    [[nodiscard]] Result<> replace_mesh(MeshId id, MeshRef mesh);
    [[nodiscard]] Result<> replace_material(MaterialId id, const Material& material);
    /// In every material of the scene.
    [[nodiscard]] Result<> replace_texture(const TextureRef& old, const TextureRef& replacement);
    [[nodiscard]] Result<> set_parameter(MaterialId id, std::string_view name,
                                         const ParameterValue& value);
    [[nodiscard]] Result<> set_parameters(std::span<const MaterialId> ids, ParameterId parameter,
                                          std::span<const ParameterValue> values);

    /// The handle becomes stale. Objects that use it keep what it stood for.
    [[nodiscard]] Result<> remove_mesh(MeshId id);
    [[nodiscard]] Result<> remove_material(MaterialId id);

    // Objects.

    [[nodiscard]] Result<ObjectId> create(const ObjectDesc& desc);
    /// `created` must be as long as `descs`.
    [[nodiscard]] Result<> create(std::span<const ObjectDesc> descs, std::span<ObjectId> created);
    /// One object that draws the whole model, and shines its lights.
    [[nodiscard]] Result<ObjectId> spawn(const ModelRef& model, const Transform& transform = {});
    /// With all its descendants.
    [[nodiscard]] Result<> destroy(ObjectId id);
    [[nodiscard]] Result<> destroy(std::span<const ObjectId> ids);

    [[nodiscard]] bool contains(ObjectId id) const;
    /// Cameras, lights and decals included.
    [[nodiscard]] std::size_t object_count() const;

    /// Rebuilds the object under the same handle, at rest. It fails if a child is attached to a
    /// joint that the new one lacks, by index and by name.
    [[nodiscard]] Result<> set_appearance(ObjectId id, const Appearance& appearance);
    /// The material of one of its parts. Every object spawned from a model shares that model's.
    [[nodiscard]] Result<MaterialId> material_of(ObjectId id, std::uint32_t part = 0) const;
    /// For this object alone.
    [[nodiscard]] Result<> set_material(ObjectId id, std::uint32_t part, MaterialId material);
    /// For this object alone, in place of `Part::visible`. No clip shows a part that this hides.
    [[nodiscard]] Result<> set_part_visible(ObjectId id, std::uint32_t part, bool visible);

    [[nodiscard]] Result<ObjectSettings> settings(ObjectId id) const;
    /// It sets them all.
    [[nodiscard]] Result<> set_settings(ObjectId id, const ObjectSettings& settings);
    /// It keeps the others: `set_setting(id, &ObjectSettings::layers, 2)`.
    template <class T>
    [[nodiscard]] Result<> set_setting(ObjectId id, T ObjectSettings::* setting,
                                       std::type_identity_t<T> value) {
        return settings(id).and_then([&](ObjectSettings all) {
            all.*setting = value;
            return set_settings(id, all);
        });
    }
    /// Sets its `visible`, and from `false` until `true` also hides it and all below it, whatever
    /// their settings. So what was hidden in its own right stays hidden afterwards.
    [[nodiscard]] Result<> set_visible(ObjectId id, bool visible);
    [[nodiscard]] Result<> set_mobility(ObjectId id, Mobility mobility);

    // Per-instance values. They reach every part of the object, and leave it in the same draws.

    /// Multiplies the base colour, alpha included. It starts as white.
    [[nodiscard]] Result<> set_tint(ObjectId id, const glm::vec4& tint);
    [[nodiscard]] Result<> set_tints(std::span<const ObjectId> ids,
                                     std::span<const glm::vec4> tints);
    [[nodiscard]] Result<glm::vec4> tint(ObjectId id) const;
    /// Four numbers of the host's own, for its shaders. They start as zero.
    [[nodiscard]] Result<> set_values(ObjectId id, const glm::vec4& values);
    [[nodiscard]] Result<> set_values(std::span<const ObjectId> ids,
                                      std::span<const glm::vec4> values);
    [[nodiscard]] Result<glm::vec4> values(ObjectId id) const;

    // Placement. Transforms are relative to the parent.

    [[nodiscard]] Result<> set_transform(ObjectId id, const Transform& transform);
    /// An executor shares out a batch that is large enough to gain from it.
    [[nodiscard]] Result<> set_transforms(std::span<const ObjectId> ids,
                                          std::span<const Transform> transforms,
                                          Executor* executor = nullptr);
    [[nodiscard]] Result<> set_affine(ObjectId id, const Affine& placement);
    [[nodiscard]] Result<> set_affines(std::span<const ObjectId> ids,
                                       std::span<const Affine> placements,
                                       Executor* executor = nullptr);
    /// A move with no path: it is not blended, and what was known of the visibility of the object
    /// and its descendants is forgotten. For a camera, this is a cut.
    [[nodiscard]] Result<> teleport(ObjectId id, const Transform& transform);
    /// Keeps the object's own transform, so it teleports. The default handle detaches it.
    /// With one of the parent's joints, the transform is relative to that joint, in whatever pose a
    /// frame shows it.
    [[nodiscard]] Result<> set_parent(ObjectId id, ObjectId parent, std::uint32_t joint = no_index);
    [[nodiscard]] Result<> set_parent(ObjectId id, ObjectId parent, std::string_view joint);

    [[nodiscard]] Result<ObjectId> parent(ObjectId id) const;
    /// In rising order of their handles' indices.
    [[nodiscard]] Result<std::vector<ObjectId>> children(ObjectId id) const;
    /// As last set. It fails for an object that was last given an `Affine`.
    [[nodiscard]] Result<Transform> transform(ObjectId id) const;
    /// Of the latest step, whatever a frame has shown.
    [[nodiscard]] Result<Affine> world_transform(ObjectId id) const;

    /// For a host with a fixed step: call it before each step's edits. A frame can then show any
    /// blend of the transforms and poses of the last two steps.
    [[nodiscard]] Result<> begin_step();

    // Poses. Clips are sampled only for the objects that a frame selects.

    /// What the clips do to materials, lights and the visibility of parts is for this object alone,
    /// and is not blended between steps.
    [[nodiscard]] Result<> set_animation(ObjectId id, const Animation& animation);
    [[nodiscard]] Result<> set_animations(std::span<const ObjectId> ids,
                                          std::span<const Animation> animations);
    /// All of the object's weights, in place of those of its clips. An empty span undoes that.
    [[nodiscard]] Result<> set_morph_weights(ObjectId id, std::span<const float> weights);
    /// For a host with its own animation system: one matrix for each of the model's joints, from
    /// that joint's space to the model's. It holds until the next pose, palette or animation.
    [[nodiscard]] Result<> set_pose(ObjectId id, std::span<const Matrix3x4> joints);
    /// Or finished palettes, one for each of the model's skins in turn (or one for a lone mesh),
    /// with a box in the object's space that holds all that it then draws.
    [[nodiscard]] Result<> set_palette(ObjectId id, std::span<const Matrix3x4> palette,
                                       const Box& bounds);
    /// Of the latest step, whichever of those calls gave it. It is evaluated on each call.
    [[nodiscard]] Result<Pose> pose(ObjectId id) const;

    // Queries. They see every edit so far, at the latest step, and need no frame and no device.
    // They bring the scene's index up to date, so like edits they fail while a frame is prepared.

    /// The nearest hit, if there is one. Of two that are as near, it is the lower handle index's.
    [[nodiscard]] Result<std::optional<RayHit>> cast_ray(const Ray& ray, const Query& query = {});
    /// The objects that touch a solid sphere or box, in rising order of their handles' indices.
    [[nodiscard]] Result<std::vector<ObjectId>> overlapping(const Sphere& sphere,
                                                            const Query& query = {});
    [[nodiscard]] Result<std::vector<ObjectId>> overlapping(const Box& box,
                                                            const Query& query = {});

    // Cameras, lights and decals. Move, parent and destroy them as the objects that they are.

    [[nodiscard]] Result<CameraId> add_camera(const Camera& camera,
                                              const Transform& transform = {});
    /// It lights for the cameras that share one of its object's layers, which start as all.
    [[nodiscard]] Result<LightId> add_light(const Light& light, const Transform& transform = {});
    [[nodiscard]] Result<DecalId> add_decal(const Decal& decal, const Transform& transform = {});
    [[nodiscard]] Result<Camera> camera(CameraId id) const;
    [[nodiscard]] Result<Light> light(LightId id) const;
    [[nodiscard]] Result<Decal> decal(DecalId id) const;
    [[nodiscard]] Result<> set_camera(CameraId id, const Camera& camera);
    [[nodiscard]] Result<> set_light(LightId id, const Light& light);
    [[nodiscard]] Result<> set_decal(DecalId id, const Decal& decal);

    [[nodiscard]] const Sky& sky() const;
    [[nodiscard]] Result<> set_sky(const Sky& sky);

private:
    friend class Preparer;
    std::unique_ptr<World> world_;
};

} // namespace stillframe
