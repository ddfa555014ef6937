#pragma once

#include "extract/counting_sort.hpp"
#include "extract/instances.hpp"
#include "extract/occlusion.hpp"
#include "extract/retention.hpp"

namespace stillframe {

/// Sorts each view's instances into draws.
class DrawLists {
public:
    explicit DrawLists(ArrayLedger& ledger)
        : opaque_(ledger), blended_(ledger), deferred_(ledger), test_of_instance_(ledger),
          by_depth_(ledger), whole_draws_(ledger), sort_(ledger) {}

    [[nodiscard]] Result<> build(const Extracted& frame, std::uint32_t view,
                                 std::span<const Deferral> deferrals, Retention& retention);

private:
    using InstanceList = ReusedArray<std::uint32_t>;

    struct Distant {
        float depth = 0.0F;
        std::uint32_t object = 0;
        std::uint32_t instance = 0;
    };

    void gather(const Extracted& frame, std::uint32_t view, std::span<const Deferral> deferrals);
    void append(const Extracted& frame, std::uint32_t view, std::uint32_t copy, Lanes lanes,
                InstanceList& list);
    void take_out_blended(const Extracted& frame, InstanceList& list);

    [[nodiscard]] Slice<Draw> sort_by_bucket(const Extracted& frame, const InstanceList& list,
                                             Retention& retention);
    [[nodiscard]] Slice<Draw> sort_back_to_front(const Extracted& frame, const View& view,
                                                 Retention& retention);
    [[nodiscard]] Slice<Draw> split_by_test(FrameStorage& frame, Slice<Draw> draws);

    InstanceList opaque_;
    InstanceList blended_;
    InstanceList deferred_;
    ReusedArray<std::uint32_t> test_of_instance_;
    ReusedArray<Distant> by_depth_;
    ReusedArray<Draw> whole_draws_;
    CountingSort sort_;
};

} // namespace stillframe
