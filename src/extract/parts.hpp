#pragma once

// Objects that are not plain: those with several parts, or a pose.

#include "animation/pose_evaluator.hpp"
#include "extract/frame_work.hpp"
#include "extract/kernels.hpp"

namespace stillframe {

/// Amounts of a frame's pose arrays, or places in them.
struct PoseRoom {
    std::uint64_t joints = 0;
    std::uint64_t palettes = 0;
    std::uint64_t weights = 0;

    void operator+=(const PoseRoom& more) {
        joints += more.joints;
        palettes += more.palettes;
        weights += more.weights;
    }
};

/// One such object, on its way into a frame.
class PartedObject {
public:
    PartedObject(const World& world, const Page& page, std::uint32_t lane);

    [[nodiscard]] const Model* model() const { return shape_.model.get(); }
    [[nodiscard]] std::uint32_t part_count() const {
        return static_cast<std::uint32_t>(shape_.batches.size());
    }
    [[nodiscard]] PoseRoom room() const;

    /// Stores its palettes and weights, once for all of its parts and all origins. It leaves its
    /// joints in `evaluator`, and says whether clips were sampled.
    bool write_pose(const FrameWork& work, const PoseRoom& at, PoseEvaluator& evaluator) const;
    /// After `write_pose`, with the same place and evaluator.
    void write_instances(const FrameWork& work, const PoseRoom& at, const PoseEvaluator& evaluator,
                         const glm::dvec3& origin, InstanceCursor out) const;

private:
    [[nodiscard]] bool has_host_palette() const {
        return character_ != nullptr && character_->source == PoseSource::HostPalette;
    }
    [[nodiscard]] bool has_host_weights() const {
        return character_ != nullptr && !character_->host_weights.empty();
    }

    const Page& page_;
    std::uint32_t lane_;
    const Shape& shape_;
    const Character* character_;
};

} // namespace stillframe
