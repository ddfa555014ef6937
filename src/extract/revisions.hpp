#pragma once

#include <stillframe/feedback/occlusion_coordinator.hpp>

#include "scene/world.hpp"

namespace stillframe {

/// Tells the coordinator what exists in a world. A ticket is about an object or a page, and the top
/// bit of its id says which: no object's index reaches that far.
class WorldRevisions final : public Revisions {
public:
    explicit WorldRevisions(const World& world) : objects_(world.objects) {}

    [[nodiscard]] static Revised subject(const Record& record) {
        return {record.id.bits(), record.revision};
    }
    [[nodiscard]] static Revised subject(const Page& page, std::uint32_t number) {
        return {page_flag | ObjectId{number, page.serial}.bits(), page.revision};
    }

    [[nodiscard]] std::optional<std::uint64_t> of_object(std::uint64_t id) const override {
        const auto handle = ObjectId::from_bits(id & ~page_flag);
        if ((id & page_flag) != 0) {
            const Page* page = objects_.find_page(handle.index);
            const bool same = page != nullptr && page->serial == handle.generation;
            return same ? std::optional(page->revision) : std::nullopt;
        }
        if (!objects_.contains(handle)) {
            return std::nullopt;
        }
        return objects_.seat(handle.index).record().revision;
    }
    [[nodiscard]] std::optional<std::uint64_t> of_view(std::uint64_t id) const override {
        return of_object(id);
    }

private:
    static constexpr std::uint64_t page_flag = std::uint64_t{1} << 63;

    const ObjectStore& objects_;
};

} // namespace stillframe
