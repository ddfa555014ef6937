#pragma once

// Objects that are not plain: those with several parts, or a pose.

#include "extract/kernels.hpp"
#include "extract/posing.hpp"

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
    PartedObject(const World& world, const Page& page, std::uint32_t lane)
        : page_(page), lane_(lane), shape_(world.catalog.shape(page.records[lane].shape)),
          character_(character_of(world, page.records[lane])) {}

    [[nodiscard]] const Model* model() const { return shape_.model.get(); }
    [[nodiscard]] std::uint32_t part_count() const {
        return static_cast<std::uint32_t>(shape_.batches.size());
    }
    [[nodiscard]] PoseRoom room() const {
        if (const Model* model = this->model()) {
            return {model->rig().palette_size, model->desc().skins.size(),
                    model->desc().morph_weights.size()};
        }
        return {.joints = has_host_palette() ? character_->palette_size({}) : 0,
                .palettes = has_host_palette() ? 1U : 0U,
                .weights = character_->weight_count({})};
    }
    [[nodiscard]] bool plays_clips() const {
        return model() != nullptr && character_ != nullptr &&
               character_->source() == PoseSource::Clips;
    }

    /// Stores its palettes and weights, once for all of its parts and all origins. It leaves its
    /// joints in `evaluator`.
    void write_pose(const FrameWork& work, const PoseRoom& at, Poser& evaluator) const;
    /// After `write_pose`, with the same place and evaluator.
    void write_instances(const FrameWork& work, const PoseRoom& at, const Poser& evaluator,
                         const glm::dvec3& origin, InstanceCursor out) const;

private:
    [[nodiscard]] bool has_host_palette() const {
        return character_ != nullptr && character_->source() == PoseSource::HostPalette;
    }
    [[nodiscard]] bool has_host_weights() const {
        return character_ != nullptr && character_->has_host_weights();
    }

    const Page& page_;
    std::uint32_t lane_;
    const Shape& shape_;
    const PoseState* character_;
};

} // namespace stillframe
