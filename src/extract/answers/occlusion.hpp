#pragma once

#include "extract/answers/camera_history.hpp"
#include "extract/answers/revisions.hpp"
#include "extract/draws/draw_lists.hpp"

namespace stillframe {

/// Spends a camera's budget of tests where they can save most: on groups of still neighbours, and
/// on the heavy items that are in no group, or in one that is in sight. It works from totals that
/// shared clusters keep, before any entry is written.
class Occlusion {
public:
    /// What tests are planned from.
    struct Inputs {
        const BatchTable& batches;
        const DrawOrder& order;
        const SpatialIndex& index;
        const BlockCache& cells;
        const SceneRevisions& revisions;
        OcclusionCoordinator& coordinator;
        std::uint32_t window; ///< How many frames results take.
    };

    explicit Occlusion(ArrayLedger& ledger)
        : candidates_(ledger), standings_(ledger), chosen_(ledger), open_(ledger),
          deferrals_(ledger) {}

    /// Adds the camera's tests to the frame. The result is in the order of its hits, and is good
    /// until the next call.
    [[nodiscard]] std::span<const Deferral> plan_tests(const FrameWork& work, const Inputs& inputs,
                                                       const PlannedCamera& camera, View& view,
                                                       std::span<const Selection::Hit> hits,
                                                       OcclusionGovernor& governor);

private:
    using Standing = std::pair<std::uint64_t, std::uint64_t>;

    struct Candidate {
        std::uint64_t triangles = 0;
        std::uint64_t subject = 0;
        std::uint32_t hit = 0;
        std::uint16_t number = 0; ///< A lane; or a group, counted on from the last lane.
        bool hidden = false;

        [[nodiscard]] bool is_group() const { return number >= Cluster::capacity; }
        [[nodiscard]] std::uint64_t order() const { return std::uint64_t{hit} << 16 | number; }
        /// What was hidden will most likely save again, and what was seen will most likely not.
        [[nodiscard]] std::uint64_t promise() const { return triangles * (hidden ? 4 : 1); }
        /// Of two that promise alike, the earlier stands higher.
        [[nodiscard]] Standing standing() const { return {promise(), ~order()}; }
    };

    /// Returns the lanes that are in no hidden group.
    WideLanes consider_groups(const Inputs& inputs, const Selection::Hit& hit, std::uint32_t index);
    void consider_items(const Inputs& inputs, const Cluster& cluster, std::uint32_t index);
    /// Returns whether it is hidden.
    bool consider(const Inputs& inputs, Revised subject, std::uint64_t triangles, std::uint32_t hit,
                  std::uint32_t number);
    void keep_the_best();
    static void prefetch_for_boxes(std::span<const Candidate> coming,
                                   std::span<const Selection::Hit> hits, const BatchTable& batches);

    Revised view_;
    std::size_t budget_ = 0;
    std::uint64_t least_promise_ = 0;   ///< No less than this can be among the best.
    ReusedArray<Candidate> candidates_; ///< The groups in order, and then the items.
    ReusedArray<Standing> standings_;
    ReusedArray<Candidate> chosen_; ///< All in order.
    ReusedArray<WideLanes> open_;   ///< By hit: what is in no hidden group.
    ReusedArray<Deferral> deferrals_;
};

} // namespace stillframe
