#pragma once

#include "extract/draws/counting_sort.hpp"
#include "extract/draws/depth_sort.hpp"
#include "extract/draws/retention.hpp"
#include "extract/select/selection.hpp"

namespace stillframe {

/// Items of one of a camera's hits that are expected to be hidden, and the test that will tell.
struct Deferral {
    std::uint32_t hit = 0;
    std::uint32_t test = 0;
    WideLanes lanes;
};

/// Sorts each view's instances into draws.
class DrawLists {
public:
    /// What names a frame's draws.
    struct Tables {
        const BatchTable& batches;
        const DrawOrder& order;
        Retention& retention;
    };

    explicit DrawLists(ArrayLedger& ledger)
        : expected_(ledger), deferred_(ledger), tests_(ledger), sorted_tests_(ledger),
          blended_(ledger), sort_(ledger), depth_sort_(ledger) {}

    /// The deferrals are in the order of the hits.
    [[nodiscard]] Result<> build(const FrameWork& work, View& view,
                                 std::span<const Selection::Hit> hits,
                                 std::span<const Deferral> deferrals, const Tables& tables);

private:
    using Buckets = std::span<const CountingSort::Bucket>;

    void gather(const FrameWork& work, std::span<const Selection::Hit> hits,
                std::span<const Deferral> deferrals);
    void take_back_blended(const DrawOrder& order);
    [[nodiscard]] Slice<Draw> sort_back_to_front(FrameStorage& frame, const View& view,
                                                 Buckets buckets, std::uint32_t first,
                                                 const Tables& tables);
    [[nodiscard]] Slice<Draw> sort_deferred(FrameStorage& frame, const Tables& tables);

    EntryList expected_;
    EntryList deferred_;
    ReusedArray<std::uint32_t> tests_; ///< For each deferred entry.
    ReusedArray<std::uint32_t> sorted_tests_;
    ReusedArray<Draw> blended_; ///< What each bucket of blended entries is drawn with.
    CountingSort sort_;
    DepthSort depth_sort_;
};

} // namespace stillframe
