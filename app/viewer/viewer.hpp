#pragma once

#include "cli/options.hpp"

namespace stillframe::app {

struct ViewOptions {
    ModelOptions model; ///< With no file, the town is shown.
    TownSettings town;
    /// Its size, time, frames, workers, preparer, pipeline and renderer are used.
    PlayOptions play{.size = {1280, 800}};
    bool muted = false;
};

/// Opens a window, and returns when it has closed. Call it on the main thread. It fails if the
/// first subject cannot be loaded, and on any validation message.
[[nodiscard]] Result<> run_view(const ViewOptions& options);

} // namespace stillframe::app
