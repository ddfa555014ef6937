#pragma once

#include "vulkan/frame/recorder.hpp"
#include "vulkan/resources/target_image.hpp"

namespace stillframe::vulkan {

/// Turns a camera's scene image into its picture: background, post-processing, resolve and
/// encoding.
class FinishPass {
public:
    /// Into a target, which must be open when this records.
    FinishPass(FramePlan& plan, const View& view, const TargetImage& target, glm::uvec2 offset);
    /// Into read-back memory, from that offset on.
    FinishPass(FramePlan& plan, const View& view, Extent room, const Allocation& memory,
               std::size_t offset);

    /// With the camera's view bound.
    void record(Recorder& recorder, const DeviceImage& scene) const;

private:
    void draw(Recorder& recorder, const DeviceImage& scene) const;

    vk::Rect2D area_;
    vk::Pipeline pipeline_;
    const DeviceImage* picture_ = nullptr; ///< On the way to `memory_`.
    vk::ImageView destination_;
    const Allocation* memory_ = nullptr;
    std::size_t memory_offset_ = 0;
};

} // namespace stillframe::vulkan
