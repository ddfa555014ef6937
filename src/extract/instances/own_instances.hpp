#pragma once

#include "animation/poses/pose_evaluator.hpp"
#include "extract/frame_work.hpp"
#include "extract/instances/instance_kernels.hpp"

namespace stillframe {

/// An item that some view may need.
struct Candidate {
    Item item;
    std::uint32_t instance_count;
};

/// Writes the frame's own blocks: the instances of what is awake or posed. It counts, sums, and
/// then lets each task fill a range of its own, so the result does not depend on how it was shared
/// out.
class OwnInstances {
public:
    explicit OwnInstances(ArrayLedger& ledger)
        : clusters_(ledger), keys_(ledger), diameters_(ledger), placed_(ledger), poses_(ledger),
          mounts_(ledger) {}

    /// Makes clusters of the candidates. The rigid ones get their instances now.
    [[nodiscard]] Result<> place(const FrameWork& work, const SceneObjects& scene,
                                 const Spaces& spaces, std::span<const Candidate> rigid,
                                 std::span<const Candidate> posed);
    [[nodiscard]] std::span<Cluster> clusters() { return clusters_; }

    /// Evaluates the posed items that are needed, and gives the frame its own blocks. `needed` has
    /// a set for each cluster.
    [[nodiscard]] Result<> pose(const FrameWork& work, const SceneObjects& scene,
                                std::span<const WideLanes> needed);

    [[nodiscard]] std::size_t evaluator_bytes() const;

private:
    /// A posed item that is needed, and where its pose goes in the frame.
    struct PendingPose {
        std::uint32_t cluster;
        std::uint32_t lane;
        const Model* model;
        const PoseState* state;
        std::uint32_t first_joint; ///< Each of these is `no_index` if it has none.
        std::uint32_t first_weight;
    };

    struct alignas(64) Worker {
        PoseEvaluator evaluator;
    };

    /// What the needed poses add up to.
    struct PoseTotals {
        std::uint64_t joints = 0;
        std::uint64_t weights = 0;
        std::uint64_t nanoseconds = 0;
        std::uint32_t most_mounts = 0;
    };

    /// Returns their instances.
    std::uint64_t cut_into_clusters(const FrameWork& work, std::span<const Candidate> candidates,
                                    bool are_posed);
    [[nodiscard]] InstanceColumns make_columns(const FrameWork& work, const ObjectStore& objects,
                                               std::size_t count);
    /// Returns the item's instances.
    std::uint32_t count_pose(const FrameWork& work, const SceneObjects& scene,
                             std::uint32_t cluster, std::uint32_t lane, PoseTotals& totals);
    void evaluate(const FrameWork& work, const SceneObjects& scene,
                  std::span<const PendingPose> poses, PoseEvaluator& evaluator, Matrix3x4* mounts);
    void list_blocks(InstanceStorage& storage, std::size_t count) const;

    ReusedArray<Cluster> clusters_; ///< The rigid ones, and then the posed.
    std::uint32_t first_posed_ = 0;
    std::uint32_t rigid_instances_ = 0;
    InstanceColumns columns_;
    ReusedArray<DrawKey> keys_;
    ReusedArray<float> diameters_;
    ReusedArray<InstancePlacement> placed_; ///< For each lane of the posed clusters.
    ReusedArray<PendingPose> poses_;
    ReusedArray<Matrix3x4> mounts_; ///< Each task's scratch.
    std::vector<Worker> workers_;
};

} // namespace stillframe
