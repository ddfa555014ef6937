#pragma once

#include "extract/plan.hpp"

namespace stillframe {

/// Finds what each view of the plan needs, a page at a time, and the union of all of that.
class Selection {
public:
    /// A page that some view needs.
    struct Source {
        const Page* page = nullptr;
        std::uint32_t number = 0;
        std::uint32_t first_copy = no_index;
        Lanes lanes = 0;
        // Two of the page's traits, so that most stages need not go back to it.
        Lanes plain = 0;
        Lanes levelled = 0;
    };

    /// The objects of one source that the views at one origin need. Each gets its instances once.
    struct Copy {
        std::uint32_t source = 0;
        std::uint32_t origin = 0;
        std::uint32_t next = no_index; ///< The same source at another origin.
        Lanes lanes = 0;
    };

    /// The objects of one copy that one view needs.
    struct Hit {
        std::uint32_t copy = 0;
        Lanes lanes = 0;
    };

    explicit Selection(ArrayLedger& ledger)
        : sources(ledger), copies(ledger), hits_(ledger), first_hits_(ledger),
          loose_lanes_(ledger) {}

    ReusedArray<Source> sources;
    ReusedArray<Copy> copies;

    [[nodiscard]] Result<> select(const FrameWork& work, const Plan& plan);

    /// Still objects in the order of the index, and then the rest in the order of their pages.
    [[nodiscard]] std::span<const Hit> hits_of(std::uint32_t view) const {
        return {hits_.begin() + first_hits_[view], hits_.begin() + first_hits_[view + 1]};
    }
    [[nodiscard]] const Source& source_of(const Hit& hit) const {
        return sources[copies[hit.copy].source];
    }

private:
    [[nodiscard]] Result<> cull_loose_pages(const FrameWork& work, const Plan& plan);
    void walk_index(const World& world, const PlannedView& planned, const View& view);
    void add_hit(const Page& page, std::uint32_t number, std::uint32_t origin, Lanes lanes);

    ReusedArray<Hit> hits_;
    ReusedArray<std::uint32_t> first_hits_;
    ReusedArray<Lanes> loose_lanes_;            ///< For each view in turn, for each loose page.
    std::vector<std::uint32_t> source_of_page_; ///< Trusted only where the source agrees.
};

} // namespace stillframe
