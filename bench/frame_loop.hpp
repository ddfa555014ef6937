#pragma once

#include "dry_renderer.hpp"
#include "trial.hpp"

#include <stillframe/extract/preparer.hpp>

#include <optional>

namespace stillframe::bench {

/// One of the ways that Stillframe is run. See `engines`.
struct Way {
    Executor* executor = nullptr;
    bool awake = false;
    bool gathers = false;
    bool draws = false;
};

/// A contender for each way but the gather, which only flat workloads have.
[[nodiscard]] std::vector<Contender>
our_contenders(Executor* executor, const std::function<std::unique_ptr<Trial>(const Way&)>& make);

/// What follows the edits in each of Stillframe's frames, whatever the scene.
class FrameLoop {
public:
    explicit FrameLoop(const Way& way);

    /// Its view is drawn, if this way draws.
    void show(CameraId camera, Extent size);
    /// Adds a camera, and shows it.
    CameraId add_camera(Scene& scene, const Camera& camera, const Transform& transform = {});

    /// Lets go of the last frame. Call it before the edits.
    void release() { frame_.reset(); }
    /// Prepares a frame, and draws it if this way draws.
    void run(Scene& scene, bool fixed_step);
    /// Answers the frame's occlusion tests, and gives their number. By default nothing is hidden.
    std::size_t finish(const std::function<bool(const OcclusionTest&)>& is_visible = {});

    [[nodiscard]] const Snapshot& frame() const { return *frame_; }

private:
    Preparer preparer_;
    std::optional<DryRenderer> renderer_;
    std::optional<Snapshot> frame_;
    std::vector<std::uint64_t> samples_;
};

} // namespace stillframe::bench
