#pragma once

#include "extract/kernels.hpp"
#include "extract/posing.hpp"
#include "extract/selection.hpp"

namespace stillframe {

/// A run of the frame's instances.
struct InstanceRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};

/// Writes the transforms, identities and poses of all that was selected. It counts, sums, and then
/// lets each task fill a range of its own, so the result does not depend on how it was shared out.
///
/// A copy's instances lie together: first its plain objects, and then the parts of the others.
class Instances {
public:
    explicit Instances(ArrayLedger& ledger)
        : buckets(ledger), first_instances_(ledger), first_joints_(ledger), first_palettes_(ledger),
          first_weights_(ledger), costs_(ledger), ranges_(ledger), ranges_of_copy_(ledger) {}

    ReusedArray<Bucket> buckets; ///< For each instance. They start at the finest level.

    [[nodiscard]] Result<> extract(const FrameWork& work, const Plan& plan,
                                   const Selection& selection);

    [[nodiscard]] InstanceRange of_copy(std::uint32_t copy) const {
        return {std::uint32_t(first_instances_[copy]), std::uint32_t(first_instances_[copy + 1])};
    }

    /// Calls `visit(lane, range)` for each of these objects of a copy, in the order of their
    /// ranges.
    template <class Visit>
    void for_each_object(const Selection& selection, std::uint32_t copy, Lanes lanes,
                         const Visit& visit) const;

    /// Around an instance, relative to its origin. For a deformed one it is only an estimate.
    [[nodiscard]] Sphere sphere_of(const FrameWork& work, std::uint32_t instance) const;

    [[nodiscard]] std::size_t evaluator_bytes() const;

private:
    struct alignas(64) Worker {
        Poser evaluator;
    };

    [[nodiscard]] Result<> count(const FrameWork& work, const Selection& selection);
    void count_source(const FrameWork& work, const Selection& selection, std::uint32_t index);
    void fill_source(const FrameWork& work, const Plan& plan, const Selection& selection,
                     std::uint32_t index, Poser& evaluator);

    ReusedArray<std::uint64_t> first_instances_; ///< By copy.
    // These four are by source.
    ReusedArray<std::uint64_t> first_joints_;
    ReusedArray<std::uint64_t> first_palettes_;
    ReusedArray<std::uint64_t> first_weights_;
    ReusedArray<std::uint64_t> costs_;
    /// For each copy that has objects that are not plain, the instances of each lane.
    ReusedArray<Page::PerLane<InstanceRange>> ranges_;
    ReusedArray<std::uint32_t> ranges_of_copy_;
    std::vector<Worker> workers_;
    const Model* largest_model_ = nullptr;
};

/// What the later stages know of a frame: the plan, what it selected, and the instances of that.
struct Extracted {
    const FrameWork& work;
    const Plan& plan;
    const Selection& selection;
    Instances& instances;
};

template <class Visit>
void Instances::for_each_object(const Selection& selection, std::uint32_t copy, Lanes lanes,
                                const Visit& visit) const {
    const Lanes present = selection.copies[copy].lanes;
    const Lanes plain = selection.sources[selection.copies[copy].source].plain;
    const bool all = (present & plain & ~lanes) == 0;
    const std::uint32_t first = of_copy(copy).first;
    std::uint32_t visited = 0;
    for (const std::uint32_t lane : EachLane(lanes & plain)) {
        const std::uint32_t rank =
            all ? visited++ : count_lanes(present & plain & (lane_bit(lane) - 1));
        visit(lane, InstanceRange{first + rank, first + rank + 1});
    }
    for (const std::uint32_t lane : EachLane(lanes & ~plain)) {
        visit(lane, ranges_[ranges_of_copy_[copy]][lane]);
    }
}

} // namespace stillframe
