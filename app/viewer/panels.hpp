#pragma once

// The viewer's UI. Call these between the start and the end of a Dear ImGui frame.

#include "viewer/director.hpp"
#include "viewer/render_thread.hpp"

#include <stillframe/vulkan/figures.hpp>

#include <string_view>

namespace stillframe::app {

/// All that the side panel reports, as of one frame.
struct Readings {
    std::string_view subject;
    std::string_view device;
    const Snapshot& frame;
    double prepare_milliseconds = 0;
    DeviceFigures drawn;
    OcclusionCounts tickets;
    vulkan::RendererFigures renderer;
    RunFigures run;
    Timings timings;
    std::uint64_t footsteps = 0;
    bool audible = false;
};

/// What is left of a window for the picture. The side panel has the rest, if there is room for it.
[[nodiscard]] Extent picture_size(Extent window, const Controls& controls);

void show_side_panel(const Readings& readings, std::span<OutlineView> outlines, Controls& controls);

/// The bar at the foot of the picture: time, clips and the camera. `escape` closes the list of
/// clips if that is open, and is then cleared.
void show_toolbar(Director& director, Extent picture, bool& escape);

/// What is being loaded, what went wrong, and what was picked or frozen.
void show_notices(const Director& director, const Snapshot& frame, std::string_view loading,
                  std::string_view trouble);

} // namespace stillframe::app
