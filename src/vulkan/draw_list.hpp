#pragma once

#include "vulkan/recorder.hpp"

namespace stillframe::vulkan {

[[nodiscard]] Features features_of(Topology topology);

/// Draws in order. Those in a row that share their state go out as one indirect call.
class DrawList {
public:
    struct Item {
        Geometry geometry;
        Topology topology = Topology::Triangles;
        Slice<InstanceRecord> instances;
        std::uint32_t test = no_index; ///< Among its view's.
    };

    /// Fill one list at a time, so that its commands lie together. The state's `geometry` is set
    /// from the item's.
    void add(FramePlan& plan, DrawState state, const Item& item);
    void record(Recorder& recorder) const;

    [[nodiscard]] bool empty() const { return batches_.empty(); }
    [[nodiscard]] Slice<Command> commands() const;
    /// Before any test has emptied a draw.
    [[nodiscard]] std::uint64_t primitives() const { return triangles_ + lines_and_points_; }
    [[nodiscard]] std::uint64_t lines_and_points() const { return lines_and_points_; }

private:
    struct Batch {
        DrawState state;
        Slice<Command> commands;
    };

    std::vector<Batch> batches_;
    std::uint64_t triangles_ = 0;
    std::uint64_t lines_and_points_ = 0;
};

} // namespace stillframe::vulkan
