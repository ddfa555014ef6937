#include "vulkan/resources/shown_instances.hpp"

#include "frame/entries.hpp"
#include "frame/lifetimes.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

/// It is never zero, since no object has the index `no_index`.
std::uint64_t instance_key(ObjectId object, std::uint32_t part) {
    return std::uint64_t{object.index + 1} << 32 | part;
}

/// A view of the whole scene has each instance once, and all that the other views have.
std::vector<Draw> draws_of_every_instance(const Snapshot& frame) {
    const auto whole = std::ranges::find(frame.views(), ViewKind::WholeScene, &View::kind);
    if (whole == frame.views().end()) {
        return {frame.draws().begin(), frame.draws().end()};
    }
    std::vector<Draw> draws;
    for (const Slice<Draw> slice : {whole->opaque, whole->blended}) {
        draws.insert(draws.end(), frame[slice].begin(), frame[slice].end());
    }
    return draws;
}

template <class T>
void point_at_copy(std::span<const T>& array, std::vector<T>& copy) {
    copy.assign(array.begin(), array.end());
    array = copy;
}

} // namespace

InstanceArrays::InstanceArrays(const Snapshot& frame)
    : blocks(frame.blocks()), entries(frame.entries()), meshes(frame.meshes()),
      palettes(frame.palettes()), palette_table(frame.palette_table()),
      morph_weights(frame.morph_weights()) {}

InstanceState InstanceArrays::state_of(const Draw& draw, std::uint32_t entry) const {
    const BlockElement element = element_of(blocks, entry);
    const InstancePlacement& placement = element.placement();
    const Instance& instance = element.instance();
    InstanceState state{.object = instance.object,
                        .part = instance.part,
                        .continuity = placement.continuity,
                        .mesh = meshes[draw.mesh].get(),
                        .placement = {placement.linear, placement.position},
                        .values = element.values()};
    if (instance.palette != no_index) {
        const Palette& run =
            *(std::ranges::upper_bound(palette_table, instance.palette, {}, &Palette::first_joint) -
              1);
        state.palette = palettes.first(run.first_joint + run.joint_count).subspan(instance.palette);
    }
    if (instance.morph_weights != no_index) {
        state.morph_weights = morph_weights.subspan(instance.morph_weights);
    }
    return state;
}

ShownInstances::ShownInstances(const Snapshot& frame)
    : id_(frame.id()), blocks_owner_(lifetimes_of(frame).instances),
      resting_revision_(lifetimes_of(frame).resting_revision),
      draws_(draws_of_every_instance(frame)), arrays_(frame) {
    point_at_copy(arrays_.meshes, meshes_);
    point_at_copy(arrays_.palettes, palettes_);
    point_at_copy(arrays_.palette_table, palette_table_);
    point_at_copy(arrays_.morph_weights, morph_weights_);
}

void ShownInstances::compare_with(const Snapshot& later) {
    if (compared_with_ == later.id()) {
        return;
    }
    compared_with_ = {};
    states_.clear();
    by_key_.clear();
    const std::vector<bool> is_kept = match_blocks(later);
    for (const Draw& draw : draws_) {
        for (const std::uint32_t entry : arrays_.entries.subspan(draw.first, draw.count)) {
            if (!is_kept[block_index_of(entry)]) {
                remember(arrays_.state_of(draw, entry));
            }
        }
    }
    compared_with_ = later.id();
}

std::vector<bool> ShownInstances::match_blocks(const Snapshot& later) {
    FlatMap<std::uint32_t> by_version;
    by_version.reserve(arrays_.blocks.size());
    for (std::uint32_t i = 0; i < arrays_.blocks.size(); ++i) {
        if (const Version version = arrays_.blocks[i].version) {
            by_version.insert(version.value, i);
        }
    }
    const bool all_have_rested = was_sealed_after(later.id(), id_) &&
                                 lifetimes_of(later).resting_revision == resting_revision_;
    std::vector<bool> is_kept(arrays_.blocks.size());
    has_rested_.clear();
    for (const InstanceBlock& block : later.blocks()) {
        const std::uint32_t* same = block.version ? by_version.find(block.version.value) : nullptr;
        if (same != nullptr) {
            is_kept[*same] = true;
        }
        has_rested_.push_back(same != nullptr || (block.version && all_have_rested));
    }
    return is_kept;
}

void ShownInstances::remember(const InstanceState& state) {
    if (find(state.object, state.part) != nullptr) {
        return;
    }
    const auto index = static_cast<std::uint32_t>(states_.size());
    states_.push_back(state);
    by_key_.insert(instance_key(state.object, state.part), index);
    if (find(state.object, no_index) == nullptr) {
        by_key_.insert(instance_key(state.object, no_index), index);
    }
}

bool ShownInstances::has_rested(std::uint32_t entry) const {
    return has_rested_[block_index_of(entry)];
}

const InstanceState* ShownInstances::find(ObjectId object, std::uint32_t part) const {
    const std::uint32_t* index = by_key_.find(instance_key(object, part));
    return index != nullptr ? &states_[*index] : nullptr;
}

} // namespace stillframe::vulkan
