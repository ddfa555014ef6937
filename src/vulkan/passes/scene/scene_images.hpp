#pragma once

#include "vulkan/passes/sensors/findings.hpp"

namespace stillframe::vulkan {

/// The colour and depth that materials are drawn into, with the renderer's samples.
struct SceneImages {
    /// A `picture` takes the place of the colour in linear light.
    SceneImages(FramePlan& plan, Extent room, AttachmentRole role,
                const DeviceImage* picture = nullptr)
        : color(picture != nullptr
                    ? picture
                    : &get(plan, {room, scene_format, vk::ImageUsageFlagBits::eColorAttachment},
                           role)),
          depth(&get(plan, {room, depth_format, vk::ImageUsageFlagBits::eDepthStencilAttachment},
                     role)) {}

    /// Whether the colour is the finished picture, and not light.
    [[nodiscard]] bool is_finished() const { return (writes & feature::encodes_srgb) != 0; }

    const DeviceImage* color;
    const DeviceImage* depth;
    Features writes = 0;                ///< As in `DrawPurpose`.
    const Findings* findings = nullptr; ///< If `writes` has any.

private:
    static const DeviceImage& get(FramePlan& plan, ImageDesc desc, AttachmentRole role) {
        desc.usage |= vk::ImageUsageFlagBits::eSampled;
        desc.samples = plan.resources.pipelines.samples();
        return plan.attachment(desc, role);
    }
};

} // namespace stillframe::vulkan
