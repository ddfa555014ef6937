#pragma once

#include <stillframe/scene/object.hpp>

#include "animation/poses/pose_state.hpp"
#include "scene/objects/item.hpp"
#include "scene/resources/batch_table.hpp"
#include "scene/resources/part_table.hpp"

#include <memory>
#include <unordered_map>

namespace stillframe {

/// What any number of objects look like: a table of parts, and what each part is drawn with.
struct alignas(64) Shape {
    /// What a model's own shape works out once, for itself and for its variants.
    struct Compiled {
        ModelRef model;
        /// Takes the place of `model` while no object uses it, but its materials have edits.
        std::weak_ptr<const Model> idle_model;
        Version version;
        PartTable parts;
        AnimatedBounds bounds;
        Sphere at_rest;
    };

    // A frame reads these.
    CullSphere sphere{}; ///< At rest, with the margin.
    const PartRecord* records = nullptr;
    std::uint32_t part_count = 0;
    std::array<std::uint32_t, 2> separate{}; ///< As in `PartTable`.
    DrawKey only_key = 0;                    ///< For a shape of one part.
    /// How far the centre of a part may lie from that of `sphere`, as a share of its radius.
    float spread = 0.0F;
    /// How far its materials may put a vertex beyond the bounds of its meshes.
    float margin = 0.0F;
    /// A joint may scale what rides on it, so a pose's bounds grow by this share of themselves too.
    float posed_margin = 0.0F;
    bool has_levels = false;
    bool deforms = false;
    bool has_lights = false;
    /// A moving object of this shape has woken, so a new one is not expected to stay put.
    bool is_restless = false;
    std::uint32_t users = 0;

    std::vector<DrawKey> many_keys;
    Compiled* compiled = nullptr; ///< Null for a lone mesh.
    std::unique_ptr<Compiled> owned;
    std::uint32_t base = no_index; ///< For one object's variant, the model's own shape.

    /// For each record, the key of its finest level.
    [[nodiscard]] const DrawKey* keys() const {
        return part_count == 1 ? &only_key : many_keys.data();
    }
    [[nodiscard]] DrawKey& key(std::uint32_t record) {
        return part_count == 1 ? only_key : many_keys[record];
    }
    [[nodiscard]] std::uint32_t record_of(std::uint32_t part) const {
        return compiled != nullptr ? compiled->parts.record_of_part[part] : 0;
    }
    [[nodiscard]] const Model* model() const {
        return compiled != nullptr ? compiled->model.get() : nullptr;
    }
    /// How many of an object's records are items of their own.
    [[nodiscard]] std::uint32_t separate_in(const Record& object) const {
        return separate[object.pose == no_index ? 0 : 1];
    }
};

/// All that a frame needs of most shapes, small enough that thousands stay in the cache.
struct ShapeSummary {
    CullSphere sphere;
    /// Unless it is `no_index`, the shape is bare: it has this one instance, which is placed as its
    /// object is and has no level to choose.
    DrawKey bare_key;
};

/// Around one of an object's items, in the object's own space.
inline CullSphere local_sphere_of(Item item, const Record& record, const Shape& shape,
                                  const Pool<PoseState>& poses) {
    if (item.part == no_index && record.pose == no_index) {
        return shape.sphere;
    }
    CullSphere sphere = item.part != no_index ? shape.compiled->parts.spheres[item.part]
                                              : CullSphere::around(poses[record.pose].bounds());
    if (shape.margin > 0.0F) [[unlikely]] {
        sphere.radius = sphere.radius * (1.0F + shape.posed_margin) + shape.margin;
    }
    return sphere;
}

/// A scene's shapes, each once, counted by their users. An `acquire` that throws changes nothing,
/// and nothing else allocates.
class ShapeTable {
public:
    explicit ShapeTable(BatchTable& batches) : batches_(batches) {}

    [[nodiscard]] const Shape& operator[](std::uint32_t shape) const { return shapes_[shape]; }
    [[nodiscard]] Shape& operator[](std::uint32_t shape) { return shapes_[shape]; }
    [[nodiscard]] std::span<const ShapeSummary> summaries() const { return summaries_; }
    [[nodiscard]] PoseSubject subject_of(const Shape& shape) const {
        if (shape.compiled == nullptr) {
            return {nullptr, batches_.level(shape.only_key).finest, nullptr};
        }
        return {shape.model(), nullptr, &shape.compiled->bounds};
    }

    /// One more user for the shape of a valid appearance, or `no_index` if it draws nothing.
    [[nodiscard]] std::uint32_t acquire(const Appearance& appearance);
    /// One more user for a shape like `shape`, but for one part's material.
    [[nodiscard]] std::uint32_t acquire_variant(std::uint32_t shape, std::uint32_t part,
                                                std::uint32_t material);
    void release(std::uint32_t shape);

    /// For a lone shape whose mesh has been replaced, unless it has heard already.
    void follow_mesh(std::uint32_t shape);
    /// After a material has been replaced by one with other margins. It visits every shape.
    void follow_margins();
    /// Drops the shapes of models that have no object. Until then they can be spawned at no cost.
    void collect();

private:
    [[nodiscard]] std::uint32_t shape_of_pair(std::uint32_t mesh, std::uint32_t material);
    [[nodiscard]] std::uint32_t shape_of_model(const ModelRef& model);
    [[nodiscard]] std::uint32_t add_model(const ModelRef& model);
    /// After this, `add` does not throw.
    void reserve_one();
    std::uint32_t add(Shape&& shape);
    /// Once its keys are known. It works out the margins, and with them the sphere.
    void summarise(std::uint32_t shape);
    void measure_lone(Shape& shape, std::uint32_t batch) const;
    [[nodiscard]] bool has_edits(const Shape& shape) const;
    void drop(std::uint32_t index);

    BatchTable& batches_;
    Pool<Shape> shapes_;
    std::vector<ShapeSummary> summaries_;
    std::unordered_map<std::uint64_t, std::uint32_t> shape_by_model_;
    BitSet unused_models_;
    std::size_t models_since_collection_ = 0;
};

} // namespace stillframe
