#pragma once

#include <stillframe/scene/object.hpp>

#include "animation/pose_state.hpp"
#include "base/pool.hpp"
#include "scene/slot_table.hpp"

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

namespace stillframe {

/// A mesh slot with a material slot: what one instanced draw has in common.
struct Batch {
    std::uint32_t mesh = no_index;
    std::uint32_t material = no_index;
    std::uint32_t users = 0;
    std::uint32_t lone_shape = no_index; ///< The shape that is this batch and nothing else.
};

/// What any number of objects look like, with all that can be worked out once for them.
struct alignas(64) Shape {
    std::uint32_t users = 0;
    bool drawable = false; ///< It has a part.
    bool lit = false;      ///< Its model has lights.
    bool plain = false;    ///< See `Trait::Plain`.
    bool levelled = false; ///< See `Trait::Levelled`.
    bool outdated = false; ///< Its mesh was replaced, and its objects have not yet heard.
    Sphere sphere;         ///< At rest,
    Box box;               ///< and the same.

    std::vector<std::uint32_t> batches; ///< One for each part.
    ModelRef model;                     ///< Null for a lone mesh.
    Version model_version;              ///< Only for a model's own shape.
    std::uint32_t base =
        no_index; ///< For one object's variant, the model's own shape, which it uses.
    /// Takes the place of `model` while no object uses the shape, but its materials have edits.
    std::weak_ptr<const Model> idle_model;
    AnimatedBounds bounds;
};

/// The scene's meshes and materials, and the batches and shapes that are made of them. Each is
/// counted by its users, and each combination exists once.
class Catalog {
public:
    explicit Catalog(std::uint32_t first_generation)
        : meshes(first_generation), materials(first_generation) {}

    SlotTable<MeshId, MeshRef> meshes;
    SlotTable<MaterialId, Material> materials;

    [[nodiscard]] const Shape& shape(std::uint32_t index) const { return shapes_[index]; }
    [[nodiscard]] const Pool<Shape>& shapes() const { return shapes_; }
    [[nodiscard]] const Pool<Batch>& batches() const { return batches_; }
    [[nodiscard]] const Mesh& mesh_of(const Shape& shape, std::size_t part) const {
        return *meshes[batches_[shape.batches[part]].mesh];
    }
    /// How many morph weights an object of this shape has.
    [[nodiscard]] std::size_t weight_count(const Shape& shape) const {
        return shape.model ? shape.model->desc().morph_weights.size()
                           : mesh_of(shape, 0).morph_bounds().size();
    }

    /// One more user for the shape of a valid appearance, or `no_index` if it draws nothing.
    [[nodiscard]] std::uint32_t acquire(const Appearance& appearance);
    /// One more user for a shape like `shape`, but for one part's material.
    [[nodiscard]] std::uint32_t acquire_variant(std::uint32_t shape, std::uint32_t part,
                                                std::uint32_t material);
    void release(std::uint32_t shape);

    [[nodiscard]] PoseSubject subject(std::uint32_t shape);

    void replace_mesh(std::uint32_t slot, MeshRef mesh);
    /// Measures the shapes whose meshes were replaced, marks them, and says whether any was.
    [[nodiscard]] bool mark_outdated_shapes();
    void clear_outdated_marks();

    /// Drops the shapes that have no user. Until then, one can be taken up again at no cost.
    void collect();

    /// Set by whatever changes how batches sort, or what they draw.
    bool order_changed = false;

private:
    [[nodiscard]] std::uint32_t batch_of(std::uint32_t mesh, std::uint32_t material);
    [[nodiscard]] std::uint32_t find_or_add_batch(std::uint32_t mesh, std::uint32_t material);
    [[nodiscard]] std::uint32_t shape_of_batch(std::uint32_t batch);
    [[nodiscard]] std::uint32_t shape_of_model(const ModelRef& model);
    [[nodiscard]] std::uint32_t add_shape(Shape&& shape);
    void measure(Shape& shape);
    [[nodiscard]] bool has_edits(const Shape& shape) const;
    void drop(std::uint32_t index);
    void release_batch(std::uint32_t batch);

    Pool<Batch> batches_;
    Pool<Shape> shapes_;
    std::unordered_map<std::uint64_t, std::uint32_t> batch_by_slots_;
    /// Spares most new objects that look-up. A hint is trusted only if its batch agrees.
    std::array<std::uint32_t, 2048> batch_hints_{};
    std::unordered_map<std::uint64_t, std::uint32_t> shape_by_model_;
    std::vector<std::uint32_t> unused_shapes_;
    std::vector<std::uint32_t> replaced_meshes_;
};

} // namespace stillframe
