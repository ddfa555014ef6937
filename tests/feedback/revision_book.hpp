#pragma once

#include <stillframe/feedback/occlusion_coordinator.hpp>

#include <map>

namespace stillframe::test {

/// A host that is nothing but its revisions.
struct RevisionBook : Revisions {
    using Entries = std::map<std::uint64_t, std::uint64_t>;
    Entries objects;
    Entries views;

    static std::optional<std::uint64_t> look_up(const Entries& entries, std::uint64_t id) {
        const auto found = entries.find(id);
        return found == entries.end() ? std::nullopt : std::optional(found->second);
    }
    [[nodiscard]] std::optional<std::uint64_t> of_object(std::uint64_t id) const override {
        return look_up(objects, id);
    }
    [[nodiscard]] std::optional<std::uint64_t> of_view(std::uint64_t id) const override {
        return look_up(views, id);
    }
};

} // namespace stillframe::test
