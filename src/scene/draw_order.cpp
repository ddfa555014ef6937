#include "scene/draw_order.hpp"

#include <algorithm>
#include <iterator>

namespace stillframe {
namespace {

/// What tends to choose a renderer's pipeline.
std::uint32_t vertex_format_of(const Mesh& mesh) {
    const MeshDesc& desc = mesh.desc();
    std::uint32_t format = static_cast<std::uint32_t>(desc.topology);
    for (const bool lacks : {mesh.joint_bounds().empty(), desc.morph_targets.empty(),
                             desc.normals.empty(), desc.tangents.empty(), desc.colors.empty()}) {
        format = format << 1 | (lacks ? 0U : 1U);
    }
    return format;
}

std::uint32_t leading_joint_of(const Mesh& mesh) {
    const std::span bounds = mesh.joint_bounds();
    return static_cast<std::uint32_t>(std::ranges::find(bounds, false, &Box::empty) -
                                      bounds.begin());
}

} // namespace

DrawOrder::Ranked DrawOrder::rank(const Catalog& catalog, std::uint32_t batch) {
    const std::uint32_t mesh = catalog.batches()[batch].mesh;
    const std::uint32_t slot = catalog.batches()[batch].material;
    const Material& material = catalog.materials[slot];
    Ranked ranked{.alpha = material.surface().alpha,
                  .layout = material.layout()->version(),
                  .double_sided = material.surface().double_sided,
                  .vertex_format = vertex_format_of(*catalog.meshes[mesh]),
                  .material = slot,
                  .mesh = mesh,
                  .batch = batch};
    // Unequal sets may sum alike. That costs a state change, and nothing else.
    for (const TextureBinding& binding : material.textures()) {
        if (!ranked.first_texture) {
            ranked.first_texture = binding.texture->version();
        }
        ranked.other_textures += binding.texture->version().value * (binding.slot + 1);
    }
    return ranked;
}

void DrawOrder::rebuild(const Catalog& catalog) {
    sort_batches(catalog);
    number_levels(catalog);
    shape_keys_.resize(catalog.shapes().size());
    for (std::uint32_t shape = 0; shape < shape_keys_.size(); ++shape) {
        const std::span batches = catalog.shape(shape).batches;
        shape_keys_[shape] = batches.empty() ? no_index : batch_keys_[batches[0]];
    }
}

/// Sorts only the batches that are new or have changed, and merges them with the rest.
void DrawOrder::sort_batches(const Catalog& catalog) {
    const Pool<Batch>& batches = catalog.batches();
    batch_keys_.assign(batches.size(), no_index);
    unchanged_.clear();
    for (const Ranked& old : sorted_) {
        if (batches[old.batch].users > 0 && rank(catalog, old.batch) == old) {
            unchanged_.push_back(old);
            batch_keys_[old.batch] = 0;
        }
    }
    changed_.clear();
    for (std::uint32_t batch = 0; batch < batches.size(); ++batch) {
        if (batches[batch].users > 0 && batch_keys_[batch] == no_index) {
            changed_.push_back(rank(catalog, batch));
        }
    }
    std::ranges::sort(changed_);
    sorted_.clear();
    std::ranges::merge(unchanged_, changed_, std::back_inserter(sorted_));
}

void DrawOrder::number_levels(const Catalog& catalog) {
    keys_.clear();
    first_blended_ = mesh_levels_ = 0;
    first_levels_.assign(catalog.meshes.size(), no_index);
    for (const Ranked& batch : sorted_) {
        const Mesh& finest = *catalog.meshes[batch.mesh];
        batch_keys_[batch.batch] = static_cast<std::uint32_t>(keys_.size());
        if (first_levels_[batch.mesh] == no_index) {
            first_levels_[batch.mesh] = mesh_levels_;
            mesh_levels_ += 1 + static_cast<std::uint32_t>(finest.desc().coarser.size());
        }
        keys_.push_back({first_levels_[batch.mesh], batch.mesh, batch.material, 0,
                         finest.triangle_count(), leading_joint_of(finest)});
        for (const DetailLevel& level : finest.desc().coarser) {
            keys_.back().next_below = level.below_pixels;
            keys_.push_back({keys_.back().mesh_level + 1, batch.mesh, batch.material,
                             keys_.back().level + 1, level.mesh->triangle_count(),
                             keys_.back().leading_joint});
        }
        if (batch.alpha != AlphaMode::Blend) {
            first_blended_ = static_cast<std::uint32_t>(keys_.size());
        }
    }
}

} // namespace stillframe
