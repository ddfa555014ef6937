#include "vulkan/draw_list.hpp"

namespace stillframe::vulkan {

Features features_of(Topology topology) {
    if (topology == Topology::Triangles) {
        return 0;
    }
    return topology == Topology::Lines ? feature::lines : feature::points;
}

void DrawList::add(FramePlan& plan, DrawState state, const Item& item) {
    const Geometry& geometry = item.geometry;
    if (geometry.index_count == 0) {
        return;
    }
    std::vector<Command>& commands = plan.tables.commands();
    state.geometry = geometry.buffer;
    if (batches_.empty() || batches_.back().state != state ||
        batches_.back().commands.count == plan.resources.device->limits().indirect_draws) {
        batches_.push_back({state, {count_of(commands), 0}});
    }
    ++batches_.back().commands.count;
    commands.push_back({.index_count = geometry.index_count,
                        .instance_count = item.instances.count,
                        .first_index = geometry.first_index,
                        .vertex_offset = geometry.first_vertex,
                        .first_instance = item.instances.first,
                        .query = item.query});
}

void DrawList::record(Recorder& recorder) const {
    for (const Batch& batch : batches_) {
        recorder.bind(batch.state);
        recorder.draw_indirect(batch.commands);
    }
}

Slice<Command> DrawList::commands() const {
    if (empty()) {
        return {};
    }
    const std::uint32_t first = batches_.front().commands.first;
    const Slice<Command> last = batches_.back().commands;
    return {first, last.first + last.count - first};
}

} // namespace stillframe::vulkan
