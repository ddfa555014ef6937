#pragma once

#include "vulkan/passes/picture/camera_canvas.hpp"
#include "vulkan/passes/scene/backdrop.hpp"
#include "vulkan/passes/scene/debug_pass.hpp"
#include "vulkan/passes/scene/decal_pass.hpp"
#include "vulkan/passes/scene/occlusion_pass.hpp"
#include "vulkan/passes/scene/sky_pass.hpp"

namespace stillframe::vulkan {

/// Draws what a camera sees, in linear light, premultiplied, over nothing. It is one render pass,
/// broken only where the gate, decals, glass or the host's passes must read what it has drawn.
/// Its images may ask more of the opaque draws: to fill the findings, or to finish the picture.
class ScenePass {
public:
    ScenePass(FramePlan& plan, const View& view, Features shading, const ViewQueries& queries,
              const SceneImages& images, const ViewBackground& background);

    /// For each sample, how much of it is unlit; or null if there is nothing to spare from tone
    /// mapping.
    [[nodiscard]] const DeviceImage* unlit_marks() const { return marks_; }

    /// With the camera's view bound. Leaves the marks in `use::sampled`, and the rest as
    /// attachments.
    void record(Recorder& recorder, CameraCanvas& canvas) const;

private:
    /// The two kinds of render pass. Only opaque surfaces are drawn with the findings.
    enum class Part : std::uint8_t { Opaque, Rest };

    struct PlannedStratum {
        DrawList draws;
        vk::Rect2D stale;
    };

    void begin(Recorder& recorder, Part part, bool clears, bool stores_depth) const;
    void resume(Recorder& recorder, Part part, bool stores_depth) const;
    void plan_marks(FramePlan& plan, const View& view);
    void record_blended(Recorder& recorder, bool depth_outlasts) const;
    void record_marks(Recorder& recorder) const;

    vk::Rect2D area_;
    SceneImages images_;
    DrawList opaque_;
    DrawList deferred_;
    DrawList after_decals_; ///< What does not receive them, and so is in neither of those two.
    /// A blended mesh is not sorted within itself, so its solid parts are given their depths first.
    DrawList solid_;
    std::pmr::vector<PlannedStratum> blended_; ///< The backdrop is captured between each two.
    std::optional<Backdrop> backdrop_;
    DrawList unlit_;
    const DeviceImage* marks_ = nullptr;
    OcclusionPass occlusion_;
    DecalPass decals_;
    DebugPass debug_;
    std::optional<SkyPass> sky_; ///< If it finishes the picture.
    bool has_blended_;
};

} // namespace stillframe::vulkan
