#pragma once

#include "extract/instances/block_cache.hpp"
#include "extract/plan/plan.hpp"

namespace stillframe {

/// Finds what each view of the plan needs, a cluster at a time, and the union of all of that.
class Selection {
public:
    /// The items of one cluster that one view needs. It may be none.
    struct Hit {
        Cluster* cluster = nullptr;
        std::uint32_t source = 0; ///< The cluster's index in `clusters`.
        Volume::PlaneSet cutting = 0;
        WideLanes lanes;
    };

    explicit Selection(ArrayLedger& ledger)
        : clusters_(ledger), needed_(ledger), hits_(ledger), first_hits_(ledger),
          own_bounds_(ledger), large_objects_(ledger) {}

    /// Finds the clusters whose boxes each view touches.
    void find_clusters(const Plan& plan, const SpatialIndex& index, BlockCache& cells,
                       std::span<Cluster> own);
    /// Tests their items, once they have all been built.
    [[nodiscard]] Result<> cull(const FrameWork& work, const Plan& plan, const SceneObjects& scene);

    /// The frame's own come first, in their order.
    [[nodiscard]] std::span<Cluster* const> clusters() const { return clusters_; }
    /// For each of those, what any view needs.
    [[nodiscard]] std::span<const WideLanes> needed() const { return needed_; }
    /// Resting items in the order of the index, and then the rest in the order of their clusters.
    [[nodiscard]] std::span<const Hit> hits_of(std::uint32_t view) const {
        return {hits_.begin() + first_hits_[view], hits_.begin() + first_hits_[view + 1]};
    }

private:
    void find_own(const Volume& volume, std::span<Cluster> own);
    [[nodiscard]] std::size_t count_objects(const SceneObjects& scene);

    ReusedArray<Cluster*> clusters_;
    ReusedArray<WideLanes> needed_;
    ReusedArray<Hit> hits_;
    ReusedArray<std::uint32_t> first_hits_;
    ReusedArray<Box> own_bounds_; ///< Around each run of own clusters.
    ReusedArray<std::uint32_t> large_objects_;
    std::vector<std::uint32_t> source_of_cell_; ///< Trusted only where `clusters_` agrees.
};

} // namespace stillframe
