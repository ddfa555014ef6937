#pragma once

#include "vulkan/frame/recorder.hpp"

namespace stillframe::vulkan {

/// Draws in order. Those in a row that share their state are one batch. Fill one list at a time, so
/// that its batches lie together in the frame's table, and with only one of the two kinds of draw.
class DrawList {
public:
    /// The state's `geometry` must be the buffer of the one that is given.
    void add(FramePlan& plan, const DrawState& state, const Geometry& geometry,
             Slice<InstanceRecord> instances) {
        std::pmr::vector<DrawTable::Command>& commands = plan.draws.commands;
        count_in(plan, state, count_of(commands), false);
        commands.push_back({geometry.index_count, instances.count, geometry.first_index,
                            geometry.first_vertex, instances.first});
        plan.submission.triangles += std::uint64_t{geometry.index_count / 3} * instances.count;
    }
    /// One whose command the gate makes.
    void add(FramePlan& plan, const DrawState& state, const GatedDraw& draw) {
        std::pmr::vector<GatedDraw>& gated = plan.draws.gated;
        gated_.first = gated_.count == 0 ? count_of(gated) : gated_.first;
        plan.draws.most_gated = std::max(plan.draws.most_gated, gated_.count + 1);
        count_in(plan, state, gated_.count++, true);
        gated.push_back(draw);
    }

    void record(Recorder& recorder) const { recorder.draw(batches_); }

    [[nodiscard]] bool empty() const { return batches_.count == 0; }
    [[nodiscard]] Slice<GatedDraw> gated() const { return gated_; }

private:
    void count_in(FramePlan& plan, const DrawState& state, std::uint32_t index, bool gated) {
        std::pmr::vector<Batch>& batches = plan.draws.batches;
        if (empty() || batches.back().state != state ||
            batches.back().count == plan.limits.indirect_draws) {
            batches_.first = empty() ? count_of(batches) : batches_.first;
            ++batches_.count;
            batches.push_back({state, index, 0, gated});
        }
        ++batches.back().count;
    }

    Slice<Batch> batches_;
    Slice<GatedDraw> gated_;
};

} // namespace stillframe::vulkan
