#pragma once

#include "vulkan/passes/picture/camera_canvas.hpp"
#include "vulkan/passes/scene/background.hpp"

namespace stillframe::vulkan {

/// Turns a camera's scene image into its picture, with background, tone mapping, resolve and
/// encoding, and brings that to its target and its read-back. With no passes after tone mapping and
/// nothing to lie over, one draw does it all. A scene that is finished already needs only to be
/// copied, or nothing if it was drawn in its target.
class FinishPass {
public:
    struct Sources {
        const SceneImages& scene;
        const DeviceImage* unlit_marks;
        const ViewBackground& background;
        const DeviceImage* picture; ///< The canvas's.
    };

    /// What the view's opaque materials must be given to finish their own pixels, or nothing if the
    /// device, the view's style or the output is such that they never can.
    [[nodiscard]] static Features finishing_in_scene(const FramePlan& plan, const View& view,
                                                     const Output& output);

    /// `room` is the size of the images that cameras share.
    FinishPass(FramePlan& plan, const View& view, const Output& output, const Sources& sources,
               Extent room);

    /// The target must be open when this records.
    void add_target(const TargetImage& target);
    /// From that offset on.
    void add_readback(const Allocation& memory, std::size_t offset);

    /// With the camera's view bound, and the scene in `use::color_attachment`.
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
    bool is_finished_;
    const DeviceImage* unlit_marks_;
    const ViewBackground& background_;
    const DeviceImage* picture_;
    Extent room_;
    Write to_picture_;

    bool is_in_target_ = false;
    const TargetImage* target_ = nullptr;
    const DeviceImage* target_copy_ = nullptr;
    Write to_target_;

    const DeviceImage* readback_image_ = nullptr;
    const Allocation* memory_ = nullptr;
    std::size_t memory_offset_ = 0;
    Write to_readback_;
};

} // namespace stillframe::vulkan
