#pragma once

#include "vulkan/frame/frame_plan.hpp"

namespace stillframe::vulkan {

/// The colour and depth that materials are drawn into, with the renderer's samples.
struct SceneImages {
    SceneImages(FramePlan& plan, Extent room, AttachmentRole role)
        : color(&get(plan, {room, scene_format, vk::ImageUsageFlagBits::eColorAttachment}, role)),
          depth(&get(plan, {room, depth_format, vk::ImageUsageFlagBits::eDepthStencilAttachment},
                     role)) {}

    const DeviceImage* color;
    const DeviceImage* depth;

private:
    static const DeviceImage& get(FramePlan& plan, ImageDesc desc, AttachmentRole role) {
        desc.usage |= vk::ImageUsageFlagBits::eSampled;
        desc.samples = plan.resources.pipelines.samples();
        return plan.attachment(desc, role);
    }
};

} // namespace stillframe::vulkan
