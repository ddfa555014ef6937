#pragma once

#include "cli/report.hpp"
#include "cli/show.hpp"

#include <stillframe/vulkan/readback.hpp>

#include <functional>

namespace stillframe::app {

/// Called for each picture in order, on the render thread if there is one.
using PictureSink = std::function<Result<>(const vulkan::Readback&)>;

/// Prepares, publishes and draws every frame, as fast as they go. With no sink nothing is read
/// back. The renderer is gone by the time that this returns.
[[nodiscard]] Result<Report> play(Show& show, const PlayOptions& options, const PictureSink& sink);

} // namespace stillframe::app
