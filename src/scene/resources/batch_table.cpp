#include "scene/resources/batch_table.hpp"

#include <algorithm>
#include <limits>

namespace stillframe {
namespace {

std::uint64_t slot_pair(std::uint32_t mesh, std::uint32_t material) {
    return std::uint64_t{mesh} << 32 | material;
}

std::uint32_t level_count_of(const Mesh& mesh) {
    return 1 + static_cast<std::uint32_t>(mesh.desc().coarser.size());
}

std::uint32_t leading_joint_of(const Mesh& mesh) {
    const std::span bounds = mesh.joint_bounds();
    const auto first = std::ranges::find(bounds, false, &Box::empty);
    return first == bounds.end() ? 0 : static_cast<std::uint32_t>(first - bounds.begin());
}

/// However a billboard turns, it stays within reach of its mesh's centre, which its bounds hold.
float margin_of(const Mesh& mesh, const Material& material) {
    const Sphere& sphere = mesh.sphere();
    const double swing =
        material.surface().billboard ? 2.0 * glm::length(sphere.center) + sphere.radius : 0.0;
    return material.layout()->desc().max_displacement + static_cast<float>(std::max(swing, 0.0));
}

} // namespace

BatchTable::BatchTable(std::uint32_t first_generation)
    : meshes(first_generation), materials(first_generation) {
    free_levels_.fill(no_index);
}

const MeshRef& BatchTable::mesh_of(DrawKey key) const {
    const MeshRef& finest = meshes[batch_of(key).mesh];
    return level(key).lod == 0 ? finest : finest->desc().coarser[level(key).lod - 1].mesh;
}

std::uint32_t BatchTable::look_up(std::uint32_t mesh, std::uint32_t material) const {
    const auto found = batch_by_slots_.find(slot_pair(mesh, material));
    return found == batch_by_slots_.end() ? no_index : found->second;
}

std::uint32_t BatchTable::acquire(std::uint32_t mesh, std::uint32_t material) {
    std::uint32_t batch = find(mesh, material);
    if (batch == no_index) {
        batches_.reserve_more(1);
        reserve_levels(*meshes[mesh], 1);
        std::uint32_t& listed = batch_by_slots_[slot_pair(mesh, material)];
        batch = listed = batches_.add({.mesh = mesh, .material = material});
        meshes.retain(mesh);
        materials.retain(material);
        number_levels(batch);
    }
    retain(batch);
    return batch;
}

void BatchTable::release(std::uint32_t batch) {
    if (Batch& released = batches_[batch]; --released.users == 0) {
        batch_by_slots_.erase(slot_pair(released.mesh, released.material));
        meshes.release(released.mesh);
        materials.release(released.material);
        free_levels(released);
        batches_.remove(batch);
    }
}

void BatchTable::reserve_levels(const Mesh& mesh, std::size_t batches) {
    make_room(levels_, levels_.size() + batches * level_count_of(mesh));
}

void BatchTable::renumber(std::uint32_t batch) {
    free_levels(batches_[batch]);
    number_levels(batch);
}

void BatchTable::follow_material(DrawKey key) {
    const Batch& batch = batch_of(key);
    for (Level& level :
         std::span(levels_).subspan(batch.first_key / keys_per_level, batch.level_count)) {
        level.margin = margin_of(*level.finest, materials[batch.material].material);
    }
}

void BatchTable::number_levels(std::uint32_t batch) {
    Batch& numbered = batches_[batch];
    const Mesh& finest = *meshes[numbered.mesh];
    const std::uint32_t count = level_count_of(finest);
    std::uint32_t first = free_levels_[count];
    if (first == no_index) {
        first = static_cast<std::uint32_t>(levels_.size());
        levels_.resize(first + count);
    } else {
        free_levels_[count] = levels_[first].batch;
    }
    numbered.first_key = first * keys_per_level;
    numbered.level_count = count;
    numbered.order_stamp = ++order_stamp_;

    levels_[first] = {.batch = batch,
                      .below_pixels = std::numeric_limits<float>::infinity(),
                      .triangles = finest.triangle_count(),
                      .leading_joint = leading_joint_of(finest),
                      .center = finest.sphere().center,
                      .diameter = static_cast<float>(2.0 * finest.sphere().radius),
                      .margin = margin_of(finest, materials[numbered.material].material),
                      .finest = &finest};
    for (std::uint32_t lod = 1; lod < count; ++lod) {
        const DetailLevel& coarser = finest.desc().coarser[lod - 1];
        Level& level = levels_[first + lod] = levels_[first + lod - 1];
        level.lod = lod;
        level.triangles = coarser.mesh->triangle_count();
        level.below_pixels = levels_[first + lod - 1].next_below_pixels = coarser.below_pixels;
    }
}

void BatchTable::free_levels(const Batch& batch) {
    const std::uint32_t first = batch.first_key / keys_per_level;
    levels_[first].batch = std::exchange(free_levels_[batch.level_count], first);
    ++order_stamp_;
}

} // namespace stillframe
