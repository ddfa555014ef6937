#pragma once

#include "vulkan/frame/draw_list.hpp"

namespace stillframe::vulkan {

/// A camera's debug lines and meshes, for the scene's render pass.
struct DebugPass {
    DebugPass(FramePlan& plan, const View& view);

    /// Opaque, and hidden by the scene. They go before its blended draws.
    DrawList solid;
    /// Those that are seen through, and then those that are on top.
    DrawList overlaid;
};

} // namespace stillframe::vulkan
