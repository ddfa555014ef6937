#pragma once

#include "vulkan/recorder.hpp"

namespace stillframe::vulkan {

[[nodiscard]] Features features_of(Topology topology);

/// Draws in order. Those in a row that share their state go out as one indirect call.
class DrawList {
public:
    struct Item {
        Geometry geometry;
        Slice<InstanceRecord> instances;
        std::uint32_t query = no_index; ///< The one that may empty it.
    };

    /// Fill one list at a time, so that its commands lie together. The state's `geometry` is set
    /// from the item's.
    void add(FramePlan& plan, DrawState state, const Item& item);
    void record(Recorder& recorder) const;

    [[nodiscard]] bool empty() const { return batches_.empty(); }
    [[nodiscard]] Slice<Command> commands() const;

private:
    struct Batch {
        DrawState state;
        Slice<Command> commands;
    };

    std::vector<Batch> batches_;
};

} // namespace stillframe::vulkan
