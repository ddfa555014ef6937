#pragma once

#include <stillframe/feedback/occlusion_coordinator.hpp>

#include "scene/objects/object_store.hpp"
#include "scene/objects/spatial_index.hpp"

namespace stillframe {

/// Tells the coordinator what exists in a scene. A ticket is about an object, or about something in
/// a cell, and the top bit of its id says which: no object's index reaches that far.
class SceneRevisions final : public Revisions {
public:
    SceneRevisions(const ObjectStore& objects, const SpatialIndex& index)
        : objects_(objects), index_(index) {}

    /// A jump that the next frame has yet to count is counted here already.
    [[nodiscard]] Revised object(std::uint32_t index) const {
        const ConstSlot slot = objects_.slot(index);
        return {objects_.handle(index).bits(),
                slot.page.revisions[slot.lane] + (slot.is(&Page::jumped) ? 1U : 0U)};
    }
    /// For a part or a group, by a number that means the same until the cell is revised.
    [[nodiscard]] Revised in_cell(std::uint32_t cell, std::uint32_t number) const {
        return {cell_flag | ObjectId{cell, number}.bits(), index_.cells()[cell].revision};
    }

    /// Asks for what `of_object` reads.
    void prefetch_object(std::uint64_t id) const {
        const std::uint32_t index = ObjectId::from_bits(id & ~cell_flag).index;
        if ((id & cell_flag) != 0) {
            if (index < index_.cells().size()) {
                prefetch(index_.cells()[index]);
            }
        } else if (index < objects_.generations().size()) {
            if (const Page* page = objects_.pages()[index / page_capacity].get()) {
                prefetch(objects_.generations()[index], page->jumped,
                         page->revisions[index % page_capacity]);
            }
        }
    }

    [[nodiscard]] std::optional<std::uint64_t> of_object(std::uint64_t id) const override {
        const auto handle = ObjectId::from_bits(id & ~cell_flag);
        if ((id & cell_flag) != 0) {
            const bool exists = handle.index < index_.cells().size();
            return exists ? std::optional(index_.cells()[handle.index].revision) : std::nullopt;
        }
        return objects_.contains(handle) ? std::optional(object(handle.index).revision)
                                         : std::nullopt;
    }
    [[nodiscard]] std::optional<std::uint64_t> of_view(std::uint64_t id) const override {
        return of_object(id);
    }

private:
    static constexpr std::uint64_t cell_flag = std::uint64_t{1} << 63;

    const ObjectStore& objects_;
    const SpatialIndex& index_;
};

} // namespace stillframe
