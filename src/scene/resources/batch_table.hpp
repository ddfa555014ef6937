#pragma once

#include <stillframe/resource/mesh.hpp>

#include "scene/resources/material_table.hpp"

#include <array>
#include <unordered_map>

namespace stillframe {

/// What an instance is drawn with, as a number that it keeps from frame to frame.
///
///     index of a `Level` (31 bits) │ mirrored (1 bit)
///
/// A batch's levels are consecutive, from the finest. Keys say nothing of the order of draws.
using DrawKey = std::uint32_t;
inline constexpr DrawKey keys_per_level = 2;

/// A mesh slot with a material slot.
struct Batch {
    std::uint32_t mesh = no_index;
    std::uint32_t material = no_index;
    std::uint32_t users = 0;
    std::uint32_t lone_shape = no_index; ///< The shape that is this batch and nothing else.
    DrawKey first_key = 0;
    std::uint32_t level_count = 0;
    std::uint64_t order_stamp = 0; ///< Changes with its mesh, and when its index is used again.
};

/// One level of detail of one batch: what one instanced draw has in common.
struct Level {
    std::uint32_t batch = no_index; ///< In a free range, the start of the next of that length.
    std::uint32_t lod = 0;
    float below_pixels = 0.0F;      ///< It is for sizes on screen below this,
    float next_below_pixels = 0.0F; ///< down to this, which is zero for the coarsest.
    std::uint32_t triangles = 0;
    /// The palette entry that stands for a skinned mesh: the first that moves any of it.
    std::uint32_t leading_joint = 0;
    glm::vec3 center{0.0F}; ///< Of the finest mesh's sphere,
    float diameter = 0.0F;  ///< and the same.
    /// How far beyond the mesh's bounds its material may put a vertex, in the mesh's units.
    float margin = 0.0F;
    const Mesh* finest = nullptr;
};

/// A scene's meshes and materials, and each pair of them that something draws, counted by its
/// users. Only `acquire` and `reserve_levels` allocate, and they change nothing if they throw.
class BatchTable {
public:
    explicit BatchTable(std::uint32_t first_generation);

    SlotTable<MeshId, MeshRef> meshes;
    MaterialTable materials;

    [[nodiscard]] const Batch& operator[](std::uint32_t batch) const { return batches_[batch]; }
    [[nodiscard]] const Level& level(DrawKey key) const { return levels_[key / keys_per_level]; }
    [[nodiscard]] const Batch& batch_of(DrawKey key) const { return batches_[level(key).batch]; }
    [[nodiscard]] const MeshRef& mesh_of(DrawKey key) const;
    /// Every key is below this.
    [[nodiscard]] std::size_t key_limit() const { return levels_.size() * keys_per_level; }
    /// Changes whenever the `order_stamp` of any batch or material does.
    [[nodiscard]] std::uint64_t order_stamp() const {
        return order_stamp_ + materials.order_stamp();
    }

    /// The batch of that pair, or `no_index`.
    [[nodiscard]] std::uint32_t find(std::uint32_t mesh, std::uint32_t material) {
        std::uint32_t& hint = hints_[(material * meshes.size() + mesh) % hints_.size()];
        if (hint >= batches_.size() || batches_[hint].mesh != mesh ||
            batches_[hint].material != material) [[unlikely]] {
            hint = look_up(mesh, material);
        }
        return hint;
    }
    /// The same, made if need be, with one more user.
    [[nodiscard]] std::uint32_t acquire(std::uint32_t mesh, std::uint32_t material);
    void retain(std::uint32_t batch) { ++batches_[batch].users; }
    void release(std::uint32_t batch);
    void set_lone_shape(std::uint32_t batch, std::uint32_t shape) {
        batches_[batch].lone_shape = shape;
    }

    /// Makes room for that many batches to take up this mesh.
    void reserve_levels(const Mesh& mesh, std::size_t batches);
    /// For a batch whose mesh has been replaced. Its keys may change.
    void renumber(std::uint32_t batch);
    /// For the batch of that key, whose material has been replaced by one with other margins.
    void follow_material(DrawKey key);

private:
    [[nodiscard]] std::uint32_t look_up(std::uint32_t mesh, std::uint32_t material) const;
    void number_levels(std::uint32_t batch);
    void free_levels(const Batch& batch);

    Pool<Batch> batches_;
    std::vector<Level> levels_;
    std::array<std::uint32_t, 17> free_levels_; ///< By length, the first free range.
    std::unordered_map<std::uint64_t, std::uint32_t> batch_by_slots_;
    /// Spares most new objects that look-up. A hint is trusted only if its batch agrees.
    std::array<std::uint32_t, 2048> hints_{};
    std::uint64_t order_stamp_ = 0;
};

} // namespace stillframe
