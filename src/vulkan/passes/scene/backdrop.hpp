#pragma once

#include "vulkan/passes/scene/background.hpp"

namespace stillframe::vulkan {

/// What glass shows: a copy of the scene so far, with its background, and with mipmaps to blur it.
class Backdrop {
public:
    Backdrop(FramePlan& plan, const View& view, const ViewBackground& background);

    /// Outside a render pass. It finds and leaves the scene's colour as an attachment, and leaves
    /// the copy in use by the recorder.
    void capture(Recorder& recorder, const DeviceImage& scene) const;

private:
    const ViewBackground& background_;
    const DeviceImage& resolved_;
    const DeviceImage& blurred_;
    Descriptor sampled_;
    vk::Pipeline pipeline_;
};

/// Cuts a camera's blended draws into runs. All but the first start with a capture, which is where
/// glass may show something that the last capture lacks.
[[nodiscard]] std::pmr::vector<Slice<Draw>> blended_runs(FramePlan& plan, const View& view);

} // namespace stillframe::vulkan
