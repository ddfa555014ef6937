#pragma once

#include "vulkan/passes/background.hpp"
#include "vulkan/passes/camera_canvas.hpp"

namespace stillframe::vulkan {

/// Turns a camera's scene image into its picture, with background, tone mapping, resolve and
/// encoding, and brings that to its target and its read-back. With no passes after tone mapping and
/// nothing to lie over, one draw does it all.
class FinishPass {
public:
    struct Sources {
        const DeviceImage& scene;
        const DeviceImage* unlit_marks;
        const ViewBackground& background;
        const DeviceImage* picture; ///< The canvas's.
    };

    /// `room` is the size of the images that cameras share.
    FinishPass(FramePlan& plan, const View& view, const Output& output, const Sources& sources,
               Extent room);

    /// The target must be open when this records.
    void add_target(const TargetImage& target);
    /// From that offset on.
    void add_readback(const Allocation& memory, std::size_t offset);

    /// With the camera's view bound.
    void record(Recorder& recorder, CameraCanvas& canvas) const;

private:
    /// One draw over an area of an image.
    struct Write {
        vk::Pipeline pipeline;
        vk::ImageView destination;
        vk::Rect2D area;
        bool blends = false;
    };

    /// In a warm-up it also asks for the one with unlit marks, or with none.
    [[nodiscard]] PipelineKey development(vk::Format format, Features features) const;
    /// From the picture if there is one, and if not from the scene.
    [[nodiscard]] PipelineKey delivery(vk::Format format, bool encodes) const;
    void draw(Recorder& recorder, const Write& write, const DeviceImage& source) const;

    FramePlan& plan_;
    const View& view_;
    const Output& output_;
    const DeviceImage& scene_;
    const DeviceImage* unlit_marks_;
    const ViewBackground& background_;
    const DeviceImage* picture_;
    Extent room_;
    Write to_picture_;

    const TargetImage* target_ = nullptr;
    const DeviceImage* target_copy_ = nullptr;
    Write to_target_;

    const DeviceImage* readback_image_ = nullptr;
    const Allocation* memory_ = nullptr;
    std::size_t memory_offset_ = 0;
    Write to_readback_;
};

} // namespace stillframe::vulkan
