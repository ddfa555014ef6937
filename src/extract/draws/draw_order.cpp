#include "extract/draws/draw_order.hpp"

#include <algorithm>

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

} // namespace

void DrawOrder::update(const BatchTable& batches, std::span<Cluster* const> clusters,
                       std::size_t draws) {
    ranks_.resize(batches.key_limit(), no_index);
    const bool is_edited = std::exchange(order_stamp_, batches.order_stamp()) != order_stamp_;
    // Any change renumbers the whole list, and most of a long one is out of sight by now.
    const bool is_long = sorted_.size() > std::min(2 * size_at_start_ + 1024, 8 * draws + 4096);
    bool has_changed = is_edited && (is_long || drop_outdated(batches));
    if (!(is_edited && is_long)) {
        admit_new(batches, clusters);
    }
    has_changed |= !admitted_.empty();
    if (has_changed && is_long) {
        drop_all();
        admit_new(batches, clusters);
    }
    if (has_changed) {
        size_at_start_ = sorted_.empty() ? admitted_.size() : size_at_start_;
        merge_admitted();
        number(batches);
    }
}

void DrawOrder::admit_new(const BatchTable& batches, std::span<Cluster* const> clusters) {
    for (Cluster* cluster : clusters) {
        if (std::exchange(cluster->order_epoch, epoch_) != epoch_) {
            for (const DrawKey key : std::span(cluster->columns.keys, cluster->instance_count)) {
                if (ranks_[key] == no_index) [[unlikely]] {
                    set_ranks(admitted_.emplace_back(rank(batches, batches.level(key).batch)), 0);
                }
            }
        }
    }
}

void DrawOrder::drop_all() {
    for (std::vector<Ranked>* list : {&sorted_, &admitted_}) {
        for (const Ranked& ranked : *list) {
            set_ranks(ranked, no_index);
        }
        list->clear();
    }
    ++epoch_;
}

void DrawOrder::forget() {
    sorted_.clear();
    admitted_.clear();
    ranks_.clear();
    drawn_.clear();
    first_blended_ = mesh_count_ = 0;
    ++epoch_;
}

DrawOrder::Ranked DrawOrder::rank(const BatchTable& batches, std::uint32_t batch) {
    const Batch& pair = batches[batch];
    const MaterialTable::Entry& entry = batches.materials[pair.material];
    const Material& material = entry.material;
    const Mesh& mesh = *batches.meshes[pair.mesh];
    const Surface surface = material.surface();
    Ranked ranked{.alpha = surface.transmits ? AlphaMode::Blend : surface.alpha,
                  .layout = material.layout()->version(),
                  .double_sided = surface.double_sided,
                  .vertex_format = vertex_format_of(mesh),
                  .lineage = entry.lineage,
                  .mesh = mesh.version(),
                  .batch = batch,
                  .material = pair.material,
                  .first_key = pair.first_key,
                  .level_count = pair.level_count,
                  .batch_stamp = pair.order_stamp,
                  .material_stamp = entry.order_stamp};
    // Unequal sets may sum alike. That costs a state change, and nothing else.
    for (const TextureBinding& binding : material.textures()) {
        if (!ranked.first_texture) {
            ranked.first_texture = binding.texture->version();
        }
        ranked.other_textures += binding.texture->version().value * (binding.slot + 1);
    }
    return ranked;
}

/// A batch that has gone or has new keys has changed its clusters too, which will ask for it again.
/// One whose material has changed has not, so it is admitted again here.
bool DrawOrder::drop_outdated(const BatchTable& batches) {
    return 0 < std::erase_if(sorted_, [&](const Ranked& ranked) {
               if (batches[ranked.batch].order_stamp != ranked.batch_stamp) {
                   set_ranks(ranked, no_index);
                   return true;
               }
               if (batches.materials[ranked.material].order_stamp != ranked.material_stamp) {
                   admitted_.push_back(rank(batches, ranked.batch));
                   return true;
               }
               return false;
           });
}

void DrawOrder::set_ranks(const Ranked& ranked, std::uint32_t rank) {
    std::fill_n(ranks_.begin() + ranked.first_key, ranked.level_count * keys_per_level, rank);
}

void DrawOrder::merge_admitted() {
    std::ranges::sort(admitted_);
    const auto kept = static_cast<std::ptrdiff_t>(sorted_.size());
    // There is room for the view to move on to new batches without allocating.
    if (const std::size_t size = sorted_.size() + admitted_.size(); size > sorted_.capacity()) {
        sorted_.reserve(2 * size + 256);
        admitted_.reserve(256);
    }
    sorted_.resize(sorted_.size() + admitted_.size());
    auto unplaced = sorted_.begin() + kept;
    for (auto placed = sorted_.end(); !admitted_.empty(); admitted_.pop_back()) {
        const auto later = std::upper_bound(sorted_.begin(), unplaced, admitted_.back());
        placed = std::move_backward(later, std::exchange(unplaced, later), placed);
        *--placed = admitted_.back();
    }
}

void DrawOrder::number(const BatchTable& batches) {
    drawn_.clear();
    meshes_.clear();
    first_blended_ = mesh_count_ = 0;
    for (auto next = sorted_.begin(); next != sorted_.end();) {
        const AlphaMode alpha = next->alpha;
        const std::uint32_t first = drawn_.count();
        for (; next != sorted_.end() && next->alpha == alpha; ++next) {
            for (std::uint32_t lod = 0; lod < next->level_count; ++lod) {
                const DrawKey key = next->first_key + lod * keys_per_level;
                const std::uint32_t mesh =
                    meshes_.number_of(lod == 0 ? next->mesh : batches.mesh_of(key)->version());
                mesh_count_ = std::max(mesh_count_, mesh + 1);
                ranks_[key] = drawn_.count();
                drawn_.push_back({key, mesh, next->material});
            }
        }
        // The front face is state too, so it should change once and not with every mesh.
        const std::uint32_t count = drawn_.count() - first;
        drawn_.extend(count);
        for (std::uint32_t rank = first; rank < first + count; ++rank) {
            Drawn& mirrored = drawn_[rank + count] = drawn_[rank];
            ranks_[++mirrored.key] = rank + count;
        }
        first_blended_ = alpha < AlphaMode::Blend ? drawn_.count() : first_blended_;
    }
}

} // namespace stillframe
