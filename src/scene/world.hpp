#pragma once

#include <stillframe/scene/object.hpp>

#include "scene/attachments.hpp"
#include "scene/catalog.hpp"
#include "scene/draw_order.hpp"
#include "scene/hierarchy.hpp"
#include "scene/object_store.hpp"
#include "scene/spatial_index.hpp"

#include <atomic>
#include <variant>

namespace stillframe {

/// All that a `Scene` holds. `Scene` checks each edit; this keeps the parts in step with each
/// other, and takes its arguments on trust.
class World {
public:
    World();

    const SceneGeneration generation = SceneGeneration::fresh();
    ObjectStore objects;
    SpatialIndex index;
    Hierarchy hierarchy;
    Catalog catalog;
    DrawOrder order;
    Pool<PoseState> characters;
    Attachments<Camera> cameras;
    Attachments<Light> lights;
    Attachments<Decal> decals;
    Attachments<std::monostate> lit_models; ///< The objects whose models have lights.
    Sky sky;

    std::size_t drawable_objects = 0;
    std::uint64_t material_versions = 0; ///< How many the scene's edits have ever made.
    /// True while a frame reads the world. It is atomic so that a stray edit from a worker is seen.
    std::atomic<bool> being_read{false};

    void create(std::span<const ObjectDesc> descs, std::span<ObjectId> created);
    /// With their descendants.
    void destroy(std::span<const ObjectId> ids);
    /// Takes over one use of `shape`.
    void set_shape(std::uint32_t object, std::uint32_t shape);
    void set_parent(std::uint32_t object, ObjectId parent);

    void move(std::uint32_t object, const Placement& local);
    void teleport(std::uint32_t object, const Placement& local);
    [[nodiscard]] const Placement& local_placement(std::uint32_t object) const;

    /// Where it faces in the frame, as a camera or a light.
    [[nodiscard]] glm::dmat3 facing(std::uint32_t object) const;

    /// Its pose, which starts at rest.
    [[nodiscard]] PoseState& character_of(std::uint32_t object);
    [[nodiscard]] Sphere local_sphere(const Record& record) const;
    [[nodiscard]] Box local_box(const Record& record) const;

    /// After a change of its shape, bounds or mobility: derives its traits and its place again.
    void refresh(std::uint32_t object);
    /// What a device learnt about the object no longer holds.
    void revise(std::uint32_t object);

    /// Finishes pending edits, and leaves in the pages what a frame at `blend` shows.
    /// Trees that have only moved as a whole are left for `reveal`.
    void settle(float blend);
    /// Resolves each of those trees if `may_be_seen` accepts a sphere around it, and otherwise
    /// parks it.
    template <class MayBeSeen>
    void reveal(const MayBeSeen& may_be_seen) {
        hierarchy.reveal(*this, may_be_seen);
    }

    // What the hierarchy calls.
    [[nodiscard]] const Placement& shown(std::uint32_t object) const {
        return objects.seat(object).placement();
    }
    /// Returns its sphere, or an infinite one if it must never be parked.
    template <class Placed>
    CullSphere show(std::uint32_t object, const Placed& placed, bool jumped);
    void park(std::uint32_t object);

private:
    [[nodiscard]] std::uint32_t node_of(std::uint32_t object);
    void derive_traits(Resident& resident) const;
    void house(const Resident& resident, std::uint32_t guessed_leaf = no_index);
    void rehouse(std::uint32_t object);
    void evict(std::uint32_t object);
    [[nodiscard]] ObjectId create_one(const ObjectDesc& desc, std::uint32_t shape,
                                      std::uint32_t guessed_leaf);
    void destroy_tree(std::uint32_t object);
    void erase(std::uint32_t object);
    void enter_shape(const Record& record);
    void leave_shape(const Record& record);
    void apply_replaced_meshes();

    std::vector<std::uint32_t> outdated_objects_;
};

} // namespace stillframe
