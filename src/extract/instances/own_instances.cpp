#include "extract/instances/own_instances.hpp"

#include "resource/models/rig.hpp"

namespace stillframe {
namespace {

// Rough costs in nanoseconds, which only decide how work is shared out.
constexpr std::uint64_t instance_cost = 8;
constexpr std::uint64_t pose_cost = 40;
constexpr std::uint64_t joint_cost = 4;

/// Few enough that their palettes are still in the cache when their instances are written.
constexpr std::size_t poses_at_once = 16;

Result<> check_count(std::uint64_t count, std::string_view what) {
    if (count >= no_index) {
        return fail(ErrorCode::LimitExceeded, "a frame holds at most {} {}", no_index - 1, what);
    }
    return {};
}

} // namespace

Result<> OwnInstances::place(const FrameWork& work, const SceneObjects& scene, const Spaces& spaces,
                             std::span<const Candidate> rigid, std::span<const Candidate> posed) {
    const auto clusters_for = [](std::span<const Candidate> list) {
        return (list.size() + Cluster::capacity - 1) / Cluster::capacity;
    };
    clusters_.clear();
    clusters_.resize(clusters_for(rigid) + clusters_for(posed));
    clusters_.clear();
    const std::uint64_t rigid_instances = cut_into_clusters(work, rigid, false);
    first_posed_ = clusters_.count();
    const std::uint64_t most_instances = rigid_instances + cut_into_clusters(work, posed, true);
    STILLFRAME_TRY(check_count(most_instances, "instances"));
    placed_.resize(clusters_for(posed) * Cluster::capacity);

    columns_ = make_columns(work, scene.objects, most_instances);
    rigid_instances_ = 0;
    for (Cluster& cluster : std::span(clusters_).first(first_posed_)) {
        cluster.first_entry = rigid_instances_;
        cluster.columns = columns_.from(rigid_instances_);
        rigid_instances_ += cluster.instance_count;
    }
    const std::uint64_t cost = (rigid_instances + posed.size()) * instance_cost;
    return work.run_each(clusters_.size(), cost, [&](std::size_t i) {
        place_items(scene, spaces, clusters_[i],
                    i < first_posed_ ? nullptr : &placed_[(i - first_posed_) * Cluster::capacity]);
    });
}

std::uint64_t OwnInstances::cut_into_clusters(const FrameWork& work,
                                              std::span<const Candidate> candidates,
                                              bool are_posed) {
    std::uint64_t total = 0;
    while (!candidates.empty()) {
        const std::size_t count = std::min<std::size_t>(candidates.size(), Cluster::capacity);
        Cluster& cluster = *clusters_.extend(1);
        cluster.start(work.first_origin(), work.sequence());
        cluster.is_posed = are_posed;
        std::uint64_t instances = 0;
        for (std::size_t i = 0; i < count; ++i) {
            instances += candidates[i].instance_count;
            cluster.items[i] = candidates[i].item;
            cluster.first[i + 1] = static_cast<std::uint32_t>(instances);
        }
        cluster.count = static_cast<std::uint32_t>(count);
        cluster.instance_count = cluster.first[count];
        total += instances;
        candidates = candidates.subspan(count);
    }
    return total;
}

InstanceColumns OwnInstances::make_columns(const FrameWork& work, const ObjectStore& objects,
                                           std::size_t count) {
    InstanceStorage& storage = work.frame.instances();
    const auto optional = [&](Column column, ReusedArray<glm::vec4>& values) {
        const auto has_it = [&](const Cluster& cluster) { return cluster.needs(column, objects); };
        return std::ranges::any_of(clusters_, has_it) ? values.extend(count) : nullptr;
    };
    clear_all(keys_, diameters_);
    return {storage.placements.extend(count + InstanceColumns::padding),
            storage.instances.extend(count),
            {optional(TintColumn, storage.tints), optional(ValuesColumn, storage.values)},
            keys_.extend(count + InstanceColumns::padding),
            diameters_.extend(count)};
}

Result<> OwnInstances::pose(const FrameWork& work, const SceneObjects& scene,
                            std::span<const WideLanes> needed) {
    FrameStorage& frame = work.frame;
    poses_.clear();
    PoseTotals totals;
    std::uint32_t instances = rigid_instances_;
    for (std::uint32_t index = first_posed_; index < clusters_.count(); ++index) {
        Cluster& cluster = clusters_[index];
        cluster.first_entry = instances;
        cluster.columns = columns_.from(instances);
        for (std::uint32_t lane = 0; lane < cluster.count; ++lane) {
            cluster.first[lane + 1] =
                cluster.first[lane] +
                (needed[index].has(lane) ? count_pose(work, scene, index, lane, totals) : 0);
        }
        cluster.instance_count = cluster.first[cluster.count];
        instances += cluster.instance_count;
    }
    STILLFRAME_TRY(check_count(totals.joints, "joints"));
    STILLFRAME_TRY(check_count(totals.weights, "morph weights"));
    frame.palettes.resize(totals.joints);
    frame.morph_weights.resize(totals.weights);
    frame.figures.unique_poses = frame.palette_table.size();
    frame.figures.pose_joints = totals.joints;
    list_blocks(frame.instances(), instances);

    const std::size_t tasks = work.tasks_for(totals.nanoseconds);
    const std::size_t mounts_of_a_task = totals.most_mounts * poses_at_once;
    mounts_.resize(tasks * mounts_of_a_task);
    workers_.resize(std::max(workers_.size(), tasks));
    for (std::size_t i = 0; i < poses_.size(); ++i) {
        if (const Model* model = poses_[i].model;
            model != nullptr && (i == 0 || model != poses_[i - 1].model)) {
            for (Worker& worker : workers_) {
                worker.evaluator.reserve(*model);
            }
        }
    }
    const std::size_t groups = (poses_.size() + poses_at_once - 1) / poses_at_once;
    return work.run(tasks, [&](std::size_t task, Piece piece) {
        const std::size_t end = std::min(piece.end_in(groups) * poses_at_once, poses_.size());
        for (std::size_t first = piece.start_in(groups) * poses_at_once; first < end;) {
            std::size_t last = first + 1;
            while (last < std::min(end, first + poses_at_once) &&
                   poses_[last].model == poses_[first].model) {
                ++last;
            }
            evaluate(work, scene, {&poses_[first], last - first}, workers_[task].evaluator,
                     mounts_.data() + task * mounts_of_a_task);
            first = last;
        }
    });
}

std::uint32_t OwnInstances::count_pose(const FrameWork& work, const SceneObjects& scene,
                                       std::uint32_t cluster, std::uint32_t lane,
                                       PoseTotals& totals) {
    const Item item = clusters_[cluster].items[lane];
    const Record& record = scene.record_of(item);
    const Shape& shape = scene.shapes[record.shape];
    const PoseSubject subject = scene.shapes.subject_of(shape);
    const PoseState* state = scene.pose_of(record);
    const ObjectId object{item.object, record.generation};
    const auto first_joint = static_cast<std::uint32_t>(totals.joints);
    auto& table = work.frame.palette_table;

    std::uint32_t joints = 0;
    std::uint32_t weights = 0;
    if (const Model* model = subject.model) {
        const detail::Rig& rig = model->rig();
        const std::span skins = model->desc().skins;
        for (std::uint32_t skin = 0; skin < skins.size(); ++skin) {
            table.push_back({object, model->version(), skin, first_joint + rig.skin_starts[skin],
                             static_cast<std::uint32_t>(skins[skin].joints.size())});
        }
        joints = rig.palette_size;
        weights = static_cast<std::uint32_t>(model->desc().morph_weights.size());
        totals.most_mounts = std::max(totals.most_mounts, rig.mount_count);
    } else {
        joints = state->palette_size(subject);
        weights = state->weight_count(subject);
        if (joints > 0) {
            table.push_back({object, subject.mesh->version(), 0, first_joint, joints});
        }
    }
    poses_.push_back({cluster, lane, subject.model, state, joints > 0 ? first_joint : no_index,
                      weights > 0 ? static_cast<std::uint32_t>(totals.weights) : no_index});
    work.frame.figures.evaluated_characters += state != nullptr && state->plays_clips() ? 1 : 0;

    const std::uint32_t instances = shape.part_count - shape.separate_in(record);
    totals.joints += joints;
    totals.weights += weights;
    totals.nanoseconds += pose_cost + joints * joint_cost + instances * instance_cost;
    return instances;
}

/// For some poses of one model.
void OwnInstances::evaluate(const FrameWork& work, const SceneObjects& scene,
                            std::span<const PendingPose> poses, PoseEvaluator& evaluator,
                            Matrix3x4* mounts) {
    FrameStorage& frame = work.frame;
    const Model* model = poses[0].model;
    const std::uint32_t mount_count = model != nullptr ? model->rig().mount_count : 0;
    std::array<PoseJob, poses_at_once> jobs;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const PendingPose& pose = poses[i];
        jobs[i] = {
            pose.state, pose.first_joint == no_index ? nullptr : &frame.palettes[pose.first_joint],
            pose.first_weight == no_index ? nullptr : &frame.morph_weights[pose.first_weight],
            mounts + i * mount_count};
    }
    evaluator.evaluate(model, std::span(jobs).first(poses.size()), scene.blend);
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const PendingPose& pose = poses[i];
        write_posed(scene, clusters_[pose.cluster], pose.lane,
                    placed_[(pose.cluster - first_posed_) * Cluster::capacity + pose.lane],
                    {jobs[i].mounts, frame.palettes.data(), pose.first_joint, pose.first_weight});
    }
}

/// Own blocks come first, so an entry that names an own instance is just its index.
void OwnInstances::list_blocks(InstanceStorage& storage, std::size_t count) const {
    storage.placements.resize(count);
    storage.instances.resize(count);
    storage.tints.resize(std::min(count, storage.tints.size()));
    storage.values.resize(std::min(count, storage.values.size()));
    for (std::size_t first = 0; first < count; first += InstanceBlock::capacity) {
        const std::size_t size = std::min<std::size_t>(count - first, InstanceBlock::capacity);
        storage.blocks.push_back(columns_.from(first).as_block({}, size));
    }
}

std::size_t OwnInstances::evaluator_bytes() const {
    std::size_t bytes = 0;
    for (const Worker& worker : workers_) {
        bytes += worker.evaluator.bytes();
    }
    return bytes;
}

} // namespace stillframe
