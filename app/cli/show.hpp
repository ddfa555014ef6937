#pragma once

#include "cli/options.hpp"
#include "cli/run_outputs.hpp"

#include <functional>
#include <string>
#include <vector>

namespace stillframe::app {

/// A scene that can be set to any frame of a run.
struct Show {
    Scene scene;
    CameraId camera;
    /// Called for each frame in turn, from 0. Gives the footsteps since the frame before.
    std::function<Result<std::vector<Footstep>>(std::uint32_t frame)> advance;
    /// What to call the thing that a pick found.
    std::function<std::string(const Pick&)> name_of;
    bool prints_figures = false;
    /// Whether to compile and upload all of the scene first, for a camera that sees little at once.
    bool warms_up = false;

    /// Makes `camera`, for `advance` to place.
    [[nodiscard]] Result<> add_camera(const Camera& lens);
};

/// `lens`, with the size, shading and background that the options ask for.
[[nodiscard]] Camera styled(Camera lens, const PlayOptions& options);

/// `view`, moved to `--eye` and turned to `--target` where those were given. They are relative to
/// `origin`. An eye with no target looks at `subject`.
[[nodiscard]] Result<Transform> aimed(const Transform& view, const PlayOptions& options,
                                      const glm::dvec3& subject,
                                      const glm::dvec3& origin = {0, 0, 0});

/// Refuses options that cannot go together. Call it before any long work.
[[nodiscard]] Result<> check_options(const PlayOptions& options);

/// Draws the frames, and writes and prints what the options ask for. If it fails, no file changes.
[[nodiscard]] Result<> perform(Show& show, const PlayOptions& options, RunOutputs& outputs);

} // namespace stillframe::app
