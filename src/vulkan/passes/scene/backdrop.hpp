#pragma once

#include "vulkan/passes/scene/background.hpp"

namespace stillframe::vulkan {

/// What glass shows: a copy of the scene so far, with its background, and with mipmaps to blur it.
class Backdrop {
public:
    /// Two that are in use at the same time need different roles.
    Backdrop(FramePlan& plan, const View& view, const ViewBackground& background,
             AttachmentRole role = AttachmentRole::Backdrop);

    /// Outside a render pass. It copies the `stale` part of the scene's colour, which the first
    /// time must be all of it, and then binds the copy. It finds and leaves the scene as an
    /// attachment.
    void capture(Recorder& recorder, const DeviceImage& scene, const vk::Rect2D& stale) const;
    /// Has glass show the latest capture.
    void bind(Recorder& recorder) const { recorder.use_backdrop(sampled_); }

private:
    const ViewBackground& background_;
    const DeviceImage& resolved_;
    const DeviceImage& blurred_;
    Descriptor sampled_;
    vk::Pipeline pipeline_;
};

} // namespace stillframe::vulkan
