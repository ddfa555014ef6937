#pragma once

#include <stillframe/scene/object.hpp>

#include "animation/poses/pose_evaluator.hpp"
#include "base/scene_life.hpp"
#include "scene/driven_model.hpp"
#include "scene/objects/components.hpp"
#include "scene/objects/hierarchy.hpp"
#include "scene/objects/spatial_index.hpp"
#include "scene/part_choices.hpp"
#include "scene/queries/query_memory.hpp"
#include "scene/resources/mesh_users.hpp"
#include "scene/resources/shape_table.hpp"

#include <atomic>
#include <memory>
#include <optional>

namespace stillframe {

/// All that a `Scene` holds. `Scene` checks each edit; this keeps the parts in step with each
/// other, and takes its arguments on trust. An edit that throws `std::bad_alloc` changes nothing
/// that can be seen, since whatever must allocate comes first or is left to `settle`.
class World {
public:
    World();

    const SceneGeneration generation = SceneGeneration::fresh();
    const std::shared_ptr<SceneLife> lifetime = std::make_shared<SceneLife>();
    ObjectStore objects;
    Hierarchy hierarchy{objects};
    SpatialIndex index;
    BatchTable batches;
    ShapeTable shapes{batches};
    Pool<PoseState> poses;
    Components<Camera> cameras;
    Components<Light> lights;
    Components<Decal> decals;
    /// The objects whose models may have lights, with those lights if clips drive them.
    Components<std::vector<Light>> lit_models;
    /// The objects whose clips may drive more than a pose, or whose models may have hidden parts.
    Components<DrivenModel> driven_models;
    Components<PartChoices> part_choices;
    Sky sky;
    bool all_receive_decals = true; ///< Once it is false, it stays so.
    QueryMemory query_memory;

    std::size_t drawable_objects = 0;
    std::size_t drawable_parts = 0;
    /// It rises when something drawable comes to rest, and when an edit may move the vertices of
    /// something that stays at rest.
    std::uint64_t resting_revision = 0;
    /// True while a frame reads the world. It is atomic so that a stray edit from a worker is seen.
    std::atomic<bool> being_read{false};
    bool is_settled = true; ///< Every edit clears it.

    void create(std::span<const ObjectDesc> descs, std::span<ObjectId> created);
    /// With their descendants. It never allocates.
    void destroy(std::span<const ObjectId> ids);

    void set_appearance(std::uint32_t object, const Appearance& appearance);
    void set_material(std::uint32_t object, std::uint32_t part, std::uint32_t material);
    void set_settings(std::uint32_t object, const ObjectSettings& settings);
    /// With its descendants.
    void set_visible(std::uint32_t object, bool visible);
    void set_mobility(std::uint32_t object, Mobility mobility);
    void set_parent(std::uint32_t object, std::uint32_t parent, std::uint32_t joint = no_index);
    void set_part_visible(std::uint32_t object, PartChoice choice);
    void teleport(std::uint32_t object, const Transform& transform);
    void set_column(Column column, std::span<const ObjectId> ids,
                    std::span<const glm::vec4> values);
    /// Fails if the pose of one of its users would not fit the new mesh.
    [[nodiscard]] Result<> replace_mesh(std::uint32_t slot, MeshRef mesh);
    /// If the new one moves vertices otherwise than the old, it looks at every object.
    void replace_material(std::uint32_t slot, const Material& material);

    /// For an object that has a shape.
    [[nodiscard]] const Shape& shape_of(std::uint32_t object) const {
        return shapes[objects.slot(object).record().shape];
    }
    /// Null for a lone mesh, and for an object that draws nothing.
    [[nodiscard]] const Model* model_of(std::uint32_t object) const {
        const std::uint32_t shape = objects.slot(object).record().shape;
        return shape == no_index ? nullptr : shapes[shape].model();
    }
    /// The slot of the material that one of its parts is drawn with.
    [[nodiscard]] std::uint32_t material_of(std::uint32_t object, std::uint32_t part) const {
        const Shape& shape = shape_of(object);
        return batches.batch_of(shape.keys()[shape.record_of(part)]).material;
    }
    /// The slot of the material that hidden parts are drawn with.
    [[nodiscard]] std::uint32_t unseen_material();

    // An object as the latest step has left it, whether or not the world has settled since. These
    // share scratch memory, so they are for one thread at a time.

    /// Through its ancestors, and the joints that it or they ride on. It never allocates.
    [[nodiscard]] Affine world_of(std::uint32_t object) const;
    /// For an object that has a shape, whatever poses it. `palette` gets its skins' palettes, end
    /// to end. A lone mesh has no joints, and only the weights and palette that its host gave it.
    void evaluate_pose(std::uint32_t object, Pose& pose, std::vector<Matrix3x4>& palette) const;
    /// For an object that has a shape: those that its model, its clips or its host hide, rising.
    void find_hidden_parts(std::uint32_t object, std::vector<std::uint32_t>& parts) const;
    [[nodiscard]] std::span<const PartChoice> part_choices_of(std::uint32_t object) const;

    /// In the world, for an item that rests.
    [[nodiscard]] Sphere resting_sphere_of(Item item) const;
    /// Its pose, which starts at rest.
    [[nodiscard]] PoseState& pose_of(std::uint32_t object) {
        const Record& record = objects.slot(object).record();
        if (record.pose == no_index) [[unlikely]] {
            add_pose(object);
        }
        return poses[record.pose];
    }
    /// Call it after a change of the object's shape, or of whether it has a pose.
    void refit(std::uint32_t object);
    /// Call it after a change of its pose's bounds. Its separate parts stay in the index.
    void refit_pose(std::uint32_t object);
    /// Call it after a change of how far its joints may go. It never allocates.
    void refit_riders(std::uint32_t object);
    /// What a device learnt about the object no longer holds.
    void revise(std::uint32_t object);

    /// Finishes what the edits left: wakes what has moved, and puts what is idle to rest in the
    /// index. If it throws, the next call goes on from where it was.
    ///
    /// Time passes only if something has moved, or if the caller has seen the scene as it is, and
    /// shows that by passing the tick that it was last given. So two preparers that take turns
    /// seal the same frames.
    ///
    /// Clips leave materials, lights and parts as they are at `blend` of the way through the step.
    std::uint64_t settle(std::uint64_t tick_seen = 0, float blend = 1.0F);
    /// The same for a query. No time passes, so what moves in each frame does not come to rest
    /// between two of them.
    void catch_up();

private:
    /// Each has all the effects of the one before.
    enum class Move : std::uint8_t { Smooth, Jump, Teleport };

    void set_up(std::uint32_t object, const ObjectDesc& desc);
    /// After the object has been switched on or off, or has a new parent.
    void spread_concealment(std::uint32_t top);
    void destroy_tree(std::uint32_t top);
    void erase(std::uint32_t object);
    /// Takes over one use of `shape`.
    void swap_shape(std::uint32_t object, std::uint32_t shape);
    void reset_driven(ObjectId id);
    /// Null if the object has never been posed.
    [[nodiscard]] const PoseState* state_of(std::uint32_t object) const;
    [[nodiscard]] AnimationMoment animation_of(std::uint32_t object, StepBlend blend = {}) const;
    void fit_socket(std::uint32_t rider);
    void add_pose(std::uint32_t object);
    void drop_pose(Record& record);
    /// Of a lone shape, or else `no_index`.
    [[nodiscard]] std::uint32_t lone_mesh_of(std::uint32_t shape) const;
    void list_mesh_users();

    // The stages of `settle`.
    void drive_models(float blend);
    void list_changed_pages();
    /// Without `time_passes`, no trial ends.
    void wake_changed(bool time_passes);
    void rest_idle();
    void file_page(std::uint32_t number);
    void wake_moved(std::uint32_t number);
    void cut_still_poses(const Page& page, Lanes jumped);
    void disturb_descendants(std::uint32_t node, Move move);
    void wake(std::uint32_t object);
    void finish_jump(std::uint32_t object, Move move);
    void find_idle(std::uint32_t number, bool time_passes);
    void sweep_for_idle();
    void rest_drowsy(std::uint32_t number);
    void rest(std::uint32_t number, Lanes lanes);
    void index_resting(const SpatialIndex::Locate& locate);
    void describe(Item item, SpatialIndex::Arrival& arrival) const;
    void add_to_index(const SpatialIndex::Arrival& whole, const SpatialIndex::Locate& locate);

    /// Most scenes never replace a mesh, so it is made when one first does.
    std::optional<MeshUsers> mesh_users_;
    std::uint32_t unseen_material_ = no_index; ///< It is made when a part is first hidden.
    mutable PoseEvaluator evaluator_;          ///< It has room for every model that has a rider.
    mutable std::vector<float> shown_;
    std::uint64_t tick_ = 1;
    std::uint64_t wakings_ = 0; ///< How often `wake_changed` has run.
    bool moved_this_tick_ = false;
    std::vector<std::uint32_t> changed_; ///< Scratch for `settle`.
};

} // namespace stillframe
