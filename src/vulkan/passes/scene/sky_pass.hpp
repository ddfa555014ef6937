#pragma once

#include "vulkan/passes/scene/background.hpp"

namespace stillframe::vulkan {

/// The background of a scene whose materials finish their own pixels. A plain one is only a clear
/// value, and the sky is drawn last, where nothing else has been.
class SkyPass {
public:
    /// `finishing` is what those materials are given.
    SkyPass(FramePlan& plan, const ViewBackground& background, Features finishing);

    [[nodiscard]] const vk::ClearValue& clear_value() const { return clear_value_; }
    [[nodiscard]] bool draws() const { return static_cast<bool>(pipeline_); }
    /// Inside a render pass with the picture and its depth.
    void record(Recorder& recorder) const;

private:
    vk::ClearValue clear_value_{};
    Descriptor sky_;
    vk::Pipeline pipeline_;
};

} // namespace stillframe::vulkan
