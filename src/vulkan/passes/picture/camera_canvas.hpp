#pragma once

#include "vulkan/passes/picture/canvas_steps.hpp"
#include "vulkan/passes/scene/backdrop.hpp"
#include "vulkan/passes/scene/scene_images.hpp"

namespace stillframe::vulkan {

/// Runs the passes of one output while the frame is planned, and records what they drew.
class CameraCanvas final : public Canvas {
public:
    /// `scene` and `room` are what the camera draws into, and `shading` is how.
    CameraCanvas(FramePlan& plan, const View& view, const Output& output, Features shading,
                 const SceneImages& scene, const ViewBackground& background,
                 const DeviceImage* unlit_marks, Extent room);
    CameraCanvas(const CameraCanvas&) = delete;
    ~CameraCanvas() = default;

    [[nodiscard]] bool draws_at(PassPoint point) const;
    [[nodiscard]] bool needs_depth_after_scene() const { return needs_depth_after_scene_; }
    /// What the finish must draw into for the last point's passes, or null if it may go straight to
    /// the target. They find it in `use::color_attachment`, and leave it in `use::sampled`.
    [[nodiscard]] const DeviceImage* picture() const;

    /// Outside a render pass. Before tone mapping, it finds and leaves the scene as attachments.
    void record(Recorder& recorder, PassPoint point);

    [[nodiscard]] const Snapshot& frame() const override { return plan_.frame; }
    [[nodiscard]] const View& view() const override { return view_; }
    [[nodiscard]] PassImage image(Extent size) override;
    [[nodiscard]] PassImage color() override;
    [[nodiscard]] PassImage depth() override;
    [[nodiscard]] Layers draw_layers(std::uint32_t layers) override;
    [[nodiscard]] std::uint32_t send(std::span<const std::byte> data) override;
    void draw(const PassDraw& draw) override;

private:
    /// The first sheets.
    enum : std::uint8_t { SceneColor, SceneDepth };

    void run(const std::function<void(Canvas&)>& pass);
    /// Keeps the first failure, since no exception may pass through the host's code.
    template <class Work>
    auto guarded(const Work& work);

    std::uint32_t add_sheet(Extent size, vk::Format format);
    /// The sheet that stands for the picture at this point.
    std::uint32_t current_picture();
    [[nodiscard]] std::uint32_t sheet_of(const PassImage& image) const;
    [[nodiscard]] CanvasSteps::Input input_of(const PassInput& given);
    /// Has a draw on the scene take the unlit marks away from what it covers.
    void rub_out_marks(CanvasSteps::Step step, PipelineKey key);
    PassImage resolve(std::uint32_t sheet);

    FramePlan& plan_;
    const View& view_;
    const ViewBackground& background_;
    Features shading_;
    Extent room_;
    CanvasSteps steps_;
    std::optional<Backdrop> backdrop_; ///< The opaque scene, for the glass in `draw_layers`.
    PassPoint point_ = PassPoint::AfterOpaque;
    std::uint32_t picture_ = no_index;
    std::uint32_t marks_ = no_index;
    std::uint16_t next_role_ = static_cast<std::uint16_t>(AttachmentRole::Canvas);
    bool needs_depth_after_scene_ = false;
    std::optional<Error> error_;
};

} // namespace stillframe::vulkan
