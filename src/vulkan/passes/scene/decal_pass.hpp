#pragma once

#include "vulkan/frame/draw_list.hpp"

namespace stillframe::vulkan {

/// Paints a camera's decals over its opaque surfaces, which it finds in the depth image. A decal is
/// lit as a surface of its own material would be.
class DecalPass {
public:
    DecalPass(FramePlan& plan, const View& view, Features shading);

    [[nodiscard]] const DrawList& boxes() const { return boxes_; }

    /// Outside a render pass. It finds and leaves both images as attachments.
    void record(Recorder& recorder, const vk::Rect2D& area, const DeviceImage& color,
                const DeviceImage& depth) const;

private:
    DrawList boxes_;
};

} // namespace stillframe::vulkan
