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

/// The editable world: objects, with the meshes and materials that they use. Use it from one thread
/// at a time.
///
/// Every edit is checked first, in release builds too. One that fails names the cause and changes
/// nothing, even when memory runs out, and one bad element refuses a whole batch. Any call fails
/// with `StaleHandle` on a handle whose object is gone, and any edit fails on a number that is not
/// finite, or on spans of unequal lengths. While a frame is being prepared, every edit fails with
/// `SceneBeingRead`.
///
/// A scene that has been moved from may only be assigned to or destroyed.
class Scene {
public:
    /// An empty scene with the default sky, and no light or camera.
    Scene();
    Scene(Scene&&) noexcept;
    Scene& operator=(Scene&&) noexcept;
    ~Scene();

    /// Tells this scene from every other, and from itself before `clear`.
    [[nodiscard]] SceneGeneration generation() const;
    /// Removes everything and starts a new generation. Every handle becomes stale.
    [[nodiscard]] Result<> clear();

    // Meshes and materials. A handle stands for whichever version is current, so an edit through it
    // reaches every object that uses the handle, and no frame that is already sealed.

    /// Gives a mesh a handle that objects can use. The scene shares ownership of it. Fails if it is
    /// null.
    [[nodiscard]] Result<MeshId> add_mesh(MeshRef mesh);
    /// Copies a material, and gives the copy a handle that objects can use.
    [[nodiscard]] Result<MaterialId> add_material(const Material& material);
    /// The mesh that the handle now stands for.
    [[nodiscard]] Result<MeshRef> mesh(MeshId id) const;
    /// A copy of the material that the handle now stands for. Editing the copy does not change the
    /// scene.
    [[nodiscard]] Result<Material> material(MaterialId id) const;

    /// Changes the mesh of every object that uses the handle. It fails if one of them has a palette
    /// or morph weights that the new mesh would not fit.
    [[nodiscard]] Result<> replace_mesh(MeshId id, MeshRef mesh);
    /// Changes the material of every object and decal that uses the handle.
    [[nodiscard]] Result<> replace_material(MaterialId id, const Material& material);
    /// Replaces a texture in every material of the scene. Fails if either is null.
    [[nodiscard]] Result<> replace_texture(const TextureRef& old, const TextureRef& replacement);
    /// Sets one parameter of a material, for everything that uses the handle. Fails as
    /// `Material::set` does.
    [[nodiscard]] Result<> set_parameter(MaterialId id, std::string_view name,
                                         const ParameterValue& value);
    /// Sets the same parameter of many materials, which must share its layout. There is one value
    /// for each.
    [[nodiscard]] Result<> set_parameters(std::span<const MaterialId> ids, ParameterId parameter,
                                          std::span<const ParameterValue> values);

    /// Makes the handle stale. Objects that use it keep their mesh.
    [[nodiscard]] Result<> remove_mesh(MeshId id);
    /// Makes the handle stale. Objects that use it keep their material.
    [[nodiscard]] Result<> remove_material(MaterialId id);

    // Objects.

    /// Makes an object. Fails if its appearance has both a model and a mesh, or only one of a mesh
    /// and a material.
    [[nodiscard]] Result<ObjectId> create(const ObjectDesc& desc);
    /// Makes many objects, and writes their handles to `created`, which must be as long as `descs`.
    [[nodiscard]] Result<> create(std::span<const ObjectDesc> descs, std::span<ObjectId> created);
    /// Makes one object that draws the whole model, and shines its lights. Fails if the model is
    /// null.
    [[nodiscard]] Result<ObjectId> spawn(const ModelRef& model, const Transform& transform = {});
    /// Destroys an object with all its descendants.
    [[nodiscard]] Result<> destroy(ObjectId id);
    /// Destroys many objects with all their descendants.
    [[nodiscard]] Result<> destroy(std::span<const ObjectId> ids);

    /// Whether the handle names an object that still exists in this scene.
    [[nodiscard]] bool contains(ObjectId id) const;
    /// How many objects there are, including cameras, lights and decals.
    [[nodiscard]] std::size_t object_count() const;

    /// Changes what the object draws, and returns it to its rest pose. It fails if a child is
    /// attached to a joint that the new model does not have at the same index and with the same
    /// name.
    [[nodiscard]] Result<> set_appearance(ObjectId id, const Appearance& appearance);
    /// The material of one of its parts. All the objects that are spawned from a model share its
    /// materials, so use `set_tint` or `set_material` to change just one.
    [[nodiscard]] Result<MaterialId> material_of(ObjectId id, std::uint32_t part = 0) const;
    /// Gives one part of this object another material. Fails with `OutOfRange` if it has no such
    /// part.
    [[nodiscard]] Result<> set_material(ObjectId id, std::uint32_t part, MaterialId material);
    /// Shows or hides one part of this object, in place of `Part::visible`. No clip shows a part
    /// that this hides.
    [[nodiscard]] Result<> set_part_visible(ObjectId id, std::uint32_t part, bool visible);

    /// A copy of its settings.
    [[nodiscard]] Result<ObjectSettings> settings(ObjectId id) const;
    /// Replaces all of its settings. To change just one, use `set_setting`.
    [[nodiscard]] Result<> set_settings(ObjectId id, const ObjectSettings& settings);
    /// Changes one setting and keeps the others: `set_setting(id, &ObjectSettings::layers, 2)`.
    template <class T>
    [[nodiscard]] Result<> set_setting(ObjectId id, T ObjectSettings::* setting,
                                       std::type_identity_t<T> value) {
        return settings(id).and_then([&](ObjectSettings all) {
            all.*setting = value;
            return set_settings(id, all);
        });
    }
    /// Hides or shows an object together with its descendants. It sets the object's own `visible`
    /// setting, and leaves theirs alone. So a descendant that was hidden by itself stays hidden
    /// when this one is shown again.
    [[nodiscard]] Result<> set_visible(ObjectId id, bool visible);
    /// Makes this object static or dynamic. Its descendants keep their own mobility.
    [[nodiscard]] Result<> set_mobility(ObjectId id, Mobility mobility);

    // Per-instance values. They reach every part of the object, and leave it in the same draws.

    /// Sets a colour that multiplies this object's base colour, alpha included. It starts as white.
    [[nodiscard]] Result<> set_tint(ObjectId id, const glm::vec4& tint);
    /// Sets the tints of many objects, one for each.
    [[nodiscard]] Result<> set_tints(std::span<const ObjectId> ids,
                                     std::span<const glm::vec4> tints);
    /// The tint as it was last set.
    [[nodiscard]] Result<glm::vec4> tint(ObjectId id) const;
    /// Sets four numbers that your shaders can read for this object. They start as zero.
    [[nodiscard]] Result<> set_values(ObjectId id, const glm::vec4& values);
    /// Sets the values of many objects, one element for each.
    [[nodiscard]] Result<> set_values(std::span<const ObjectId> ids,
                                      std::span<const glm::vec4> values);
    /// The values as they were last set.
    [[nodiscard]] Result<glm::vec4> values(ObjectId id) const;

    // Placement. Transforms are relative to the parent.

    /// Moves an object, relative to its parent. Fails on a rotation of length zero, or a position
    /// or scale past 10¹⁵.
    [[nodiscard]] Result<> set_transform(ObjectId id, const Transform& transform);
    /// Moves many objects, which is faster than one by one. The executor's threads share a large
    /// batch, if its handles are sorted by index.
    [[nodiscard]] Result<> set_transforms(std::span<const ObjectId> ids,
                                          std::span<const Transform> transforms,
                                          Executor* executor = nullptr);
    /// As `set_transform`, with a matrix that may have shear.
    [[nodiscard]] Result<> set_affine(ObjectId id, const Affine& placement);
    /// As `set_transforms`, with matrices.
    [[nodiscard]] Result<> set_affines(std::span<const ObjectId> ids,
                                       std::span<const Affine> placements,
                                       Executor* executor = nullptr);
    /// Moves an object with no interpolation between steps, and discards the occlusion results
    /// about it and its descendants. For a camera, this is a cut.
    [[nodiscard]] Result<> teleport(ObjectId id, const Transform& transform);
    /// Attaches an object to a parent, or detaches it if that is the default handle. Its transform
    /// is kept and is now relative to the new parent, so it teleports. With the index of one of the
    /// parent's joints, it follows that joint. Fails with `ParentCycle` if it would be its own
    /// ancestor.
    [[nodiscard]] Result<> set_parent(ObjectId id, ObjectId parent, std::uint32_t joint = no_index);
    /// The same, with the joint's name.
    [[nodiscard]] Result<> set_parent(ObjectId id, ObjectId parent, std::string_view joint);

    /// Its parent, or the default handle if it has none.
    [[nodiscard]] Result<ObjectId> parent(ObjectId id) const;
    /// Its direct children, in rising order of their handles' indices.
    [[nodiscard]] Result<std::vector<ObjectId>> children(ObjectId id) const;
    /// Its transform relative to its parent, as it was last set. It fails for an object that was
    /// last given an `Affine`: use `world_transform`.
    [[nodiscard]] Result<Transform> transform(ObjectId id) const;
    /// Its placement in the world as of the latest edits, with no interpolation between steps.
    [[nodiscard]] Result<Affine> world_transform(ObjectId id) const;

    /// For a fixed time step: call this before each step's edits. `FrameRequest::blend` then
    /// interpolates between the transforms and poses of the last two steps.
    [[nodiscard]] Result<> begin_step();

    // Poses. Clips are sampled only for the objects that a frame selects.

    /// Sets the clips that an object plays, and their times. The animation is copied. It fails if
    /// the object is not a model, and otherwise as `evaluate_pose` does. What the clips do to
    /// materials, lights and the visibility of parts is for this object alone, and is
    /// interpolated between steps with the pose.
    [[nodiscard]] Result<> set_animation(ObjectId id, const Animation& animation);
    /// Sets the animations of many objects, one for each.
    [[nodiscard]] Result<> set_animations(std::span<const ObjectId> ids,
                                          std::span<const Animation> animations);
    /// Sets all of the object's morph weights, in place of those from its clips. An empty span
    /// hands them back to the clips.
    [[nodiscard]] Result<> set_morph_weights(ObjectId id, std::span<const float> weights);
    /// For your own animation system: sets one matrix for each of the model's joints, from that
    /// joint's space to the model's. It holds until the next pose, palette or animation.
    [[nodiscard]] Result<> set_pose(ObjectId id, std::span<const Matrix3x4> joints);
    /// For your own animation system: sets finished skinning matrices, for each of the model's
    /// skins in turn or for a lone mesh. `bounds` is in the object's space, and must contain all
    /// that it then draws. It fails if a part or a light is mounted on a joint that is in no skin.
    [[nodiscard]] Result<> set_palette(ObjectId id, std::span<const Matrix3x4> palette,
                                       const Box& bounds);
    /// The object's pose in the latest step, whichever call set it. It is evaluated each time that
    /// you ask.
    [[nodiscard]] Result<Pose> pose(ObjectId id) const;

    // Queries. They need no frame and no device.

    /// The nearest hit along a ray, if there is one. In a tie, the object with the lower handle
    /// index wins. It sees every edit so far, at the latest step. Like an edit, it fails while a
    /// frame is being prepared.
    [[nodiscard]] Result<std::optional<RayHit>> cast_ray(const Ray& ray, const Query& query = {});
    /// The objects that touch a solid sphere, in rising order of their handles' indices. It sees
    /// the scene as `cast_ray` does.
    [[nodiscard]] Result<std::vector<ObjectId>> overlapping(const Sphere& sphere,
                                                            const Query& query = {});
    /// The same for a solid box.
    [[nodiscard]] Result<std::vector<ObjectId>> overlapping(const Box& box,
                                                            const Query& query = {});

    // Cameras, lights and decals. Move, parent and destroy them as the objects that they are.

    /// Makes a camera, which faces along its -Z. Fails on a lens that shows no volume, or a size of
    /// zero.
    [[nodiscard]] Result<CameraId> add_camera(const Camera& camera,
                                              const Transform& transform = {});
    /// Makes a light, which shines along its -Z. It lights the scene for cameras that share one of
    /// its object's layers, and starts on all of them.
    [[nodiscard]] Result<LightId> add_light(const Light& light, const Transform& transform = {});
    /// Makes a decal. Fails unless its size is above zero.
    [[nodiscard]] Result<DecalId> add_decal(const Decal& decal, const Transform& transform = {});
    /// A copy of the camera's lens and settings.
    [[nodiscard]] Result<Camera> camera(CameraId id) const;
    /// A copy of the light's settings.
    [[nodiscard]] Result<Light> light(LightId id) const;
    /// A copy of the decal's settings.
    [[nodiscard]] Result<Decal> decal(DecalId id) const;
    /// Replaces the camera's lens and settings. Fails as `add_camera` does.
    [[nodiscard]] Result<> set_camera(CameraId id, const Camera& camera);
    /// Replaces the light's settings.
    [[nodiscard]] Result<> set_light(LightId id, const Light& light);
    /// Replaces the decal's settings. Fails as `add_decal` does.
    [[nodiscard]] Result<> set_decal(DecalId id, const Decal& decal);

    /// The sky as it was last set.
    [[nodiscard]] const Sky& sky() const;
    /// Replaces the background and the ambient light.
    [[nodiscard]] Result<> set_sky(const Sky& sky);

private:
    friend class Preparer;
    std::unique_ptr<World> world_;
};

} // namespace stillframe
