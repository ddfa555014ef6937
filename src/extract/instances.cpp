#include "extract/instances.hpp"

#include "base/prefetch.hpp"
#include "extract/parts.hpp"
#include "extract/prefix_sum.hpp"

#include <numeric>

namespace stillframe {
namespace {

// Rough costs in nanoseconds, which only decide how work is shared out.
constexpr std::uint64_t page_cost = 80;
constexpr std::uint64_t plain_instance_cost = 4;
constexpr std::uint64_t part_cost = 30;
constexpr std::uint64_t joint_cost = 5;

/// The processor follows a page that is read whole by itself, but not a few lanes here and there.
void prefetch_scattered(const Selection::Source& source) {
    const Page& page = *source.page;
    if (count_lanes(source.lanes) <= page_capacity / 4) {
        for (const std::uint32_t lane : EachLane(source.lanes)) {
            prefetch(page.placements[lane], page.records[lane]);
        }
    }
}

} // namespace

Result<> Instances::extract(const FrameWork& work, const Plan& plan, const Selection& selection) {
    STILLFRAME_TRY(count(work, selection));

    const std::uint64_t total_cost = costs_.back();
    const std::size_t tasks = work.tasks_for(total_cost);
    workers_.resize(std::max(workers_.size(), tasks));
    if (largest_model_ != nullptr) {
        for (Worker& worker : workers_) {
            worker.evaluator.evaluator.reserve(*largest_model_);
        }
    }
    const auto source_at = [&](std::uint64_t cost) {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(costs_, cost) - costs_.begin());
    };
    STILLFRAME_TRY(work.run(tasks, [&](std::size_t task, Piece piece) {
        const std::uint32_t end = source_at(piece.end_in(total_cost));
        for (std::uint32_t source = source_at(piece.start_in(total_cost)); source < end; ++source) {
            prefetch_scattered(selection.sources[std::min(source + 8, end - 1)]);
            fill_source(work, plan, selection, source, workers_[task].evaluator);
        }
    }));

    FrameFigures& figures = work.frame.figures;
    figures.unique_poses = work.frame.palette_table.size();
    figures.pose_joints = work.frame.palettes.size();
    return {};
}

Result<> Instances::count(const FrameWork& work, const Selection& selection) {
    FrameStorage& frame = work.frame;
    first_instances_.resize(selection.copies.size());
    ranges_of_copy_.resize(selection.copies.size());
    for (auto* by_source : {&first_joints_, &first_palettes_, &first_weights_, &costs_}) {
        by_source->resize(selection.sources.size());
    }
    ranges_.clear();
    largest_model_ = nullptr;
    for (std::uint32_t source = 0; source < selection.sources.count(); ++source) {
        count_source(work, selection, source);
        frame.figures.retained_objects += count_lanes(selection.sources[source].lanes);
    }

    STILLFRAME_TRY(counts_to_starts(first_instances_, "instances"));
    STILLFRAME_TRY(counts_to_starts(first_joints_, "joints"));
    STILLFRAME_TRY(counts_to_starts(first_palettes_, "palettes"));
    STILLFRAME_TRY(counts_to_starts(first_weights_, "morph weights"));
    costs_.push_back(0);
    std::exclusive_scan(costs_.begin(), costs_.end(), costs_.begin(), std::uint64_t{0});

    frame.instances.resize(first_instances_.back());
    frame.transforms.resize(first_instances_.back());
    buckets.resize(first_instances_.back());
    frame.palettes.resize(first_joints_.back());
    frame.palette_table.resize(first_palettes_.back());
    frame.morph_weights.resize(first_weights_.back());
    return {};
}

void Instances::count_source(const FrameWork& work, const Selection& selection,
                             std::uint32_t index) {
    const World& world = work.world;
    const Selection::Source& source = selection.sources[index];
    const Page& page = *source.page;
    const Lanes plain = source.plain;
    PoseRoom room;
    std::uint64_t cost = page_cost;
    for (const std::uint32_t lane : EachLane(source.lanes & ~plain)) {
        const PartedObject object(world, page, lane);
        room += object.room();
        work.frame.figures.evaluated_characters += object.plays_clips() ? 1 : 0;
        if (const Model* model = object.model()) {
            cost += model->desc().joints.size() * joint_cost;
            if (largest_model_ == nullptr ||
                model->desc().joints.size() > largest_model_->desc().joints.size()) {
                largest_model_ = model;
            }
        }
    }
    for (std::uint32_t at = source.first_copy; at != no_index; at = selection.copies[at].next) {
        const Lanes lanes = selection.copies[at].lanes;
        std::uint64_t parts = 0;
        for (const std::uint32_t lane : EachLane(lanes & ~plain)) {
            parts += PartedObject(world, page, lane).part_count();
        }
        if (parts > 0) {
            ranges_of_copy_[at] = ranges_.count();
            ranges_.extend(1);
        }
        first_instances_[at] = count_lanes(lanes & plain) + parts;
        cost += count_lanes(lanes & plain) * plain_instance_cost + parts * part_cost;
    }
    first_joints_[index] = room.joints;
    first_palettes_[index] = room.palettes;
    first_weights_[index] = room.weights;
    costs_[index] = cost;
}

void Instances::fill_source(const FrameWork& work, const Plan& plan, const Selection& selection,
                            std::uint32_t index, Poser& evaluator) {
    const Selection::Source& source = selection.sources[index];
    const Page& page = *source.page;
    const Lanes plain = source.plain;
    const auto cursor_at = [&](std::uint32_t instance) {
        return InstanceCursor{work.frame.transforms.data() + instance,
                              work.frame.instances.data() + instance, buckets.data() + instance};
    };

    for (std::uint32_t at = source.first_copy; at != no_index; at = selection.copies[at].next) {
        const Selection::Copy& copy = selection.copies[at];
        write_plain_instances(page, copy.lanes & plain, plan.origins[copy.origin],
                              work.world.order.shape_keys().data(), cursor_at(of_copy(at).first));
        std::uint32_t next = of_copy(at).first + count_lanes(copy.lanes & plain);
        for (const std::uint32_t lane : EachLane(copy.lanes & ~plain)) {
            const std::uint32_t first = next;
            next += PartedObject(work.world, page, lane).part_count();
            ranges_[ranges_of_copy_[at]][lane] = {first, next};
        }
    }

    PoseRoom pose{first_joints_[index], first_palettes_[index], first_weights_[index]};
    for (const std::uint32_t lane : EachLane(source.lanes & ~plain)) {
        const PartedObject object(work.world, page, lane);
        object.write_pose(work, pose, evaluator);
        for (std::uint32_t at = source.first_copy; at != no_index; at = selection.copies[at].next) {
            if (const Selection::Copy& copy = selection.copies[at];
                (copy.lanes & lane_bit(lane)) != 0) {
                object.write_instances(work, pose, evaluator, plan.origins[copy.origin],
                                       cursor_at(ranges_[ranges_of_copy_[at]][lane].first));
            }
        }
        pose += object.room();
    }
}

Sphere Instances::sphere_of(const FrameWork& work, std::uint32_t instance) const {
    const DrawOrder::Drawn& drawn = work.world.order.keys()[buckets[instance].key()];
    const Mesh& mesh = *work.world.catalog.meshes[drawn.mesh];
    Affine placed = work.frame.transforms[instance].affine();
    if (const std::uint32_t palette = work.frame.instances[instance].palette; palette != no_index) {
        placed = placed * work.frame.palettes[palette + drawn.leading_joint].affine();
    }
    return {placed.apply(mesh.sphere().center), mesh.sphere().radius * max_stretch(placed.linear)};
}

std::size_t Instances::evaluator_bytes() const {
    std::size_t bytes = 0;
    for (const Worker& worker : workers_) {
        bytes += worker.evaluator.evaluator.bytes();
    }
    return bytes;
}

} // namespace stillframe
