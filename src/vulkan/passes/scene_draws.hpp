#pragma once

#include "vulkan/frame/draw_list.hpp"

namespace stillframe::vulkan {

/// What a pass wants of a view's draws.
struct DrawPurpose {
    Destination destination = Destination::Scene; ///< Or `Inspection`, or `Shadow`.
    Features shading = 0;                         ///< For the scene: the view's style and lights.
    const ViewQueries* queries = nullptr;         ///< For the scene: what counts its triangles.
    bool gated = false;                           ///< Whether the tests of the view decide them.
    bool clamps_depth = false;
    std::uint32_t layers = all_layers; ///< It leaves out the instances that are on none of them.
};

[[nodiscard]] DrawList plan_draws(FramePlan& plan, const View& view,
                                  std::initializer_list<Slice<Draw>> lists, DrawPurpose purpose);

/// Asks for all that any of the frame's draws would need for that purpose, at any level of detail.
void warm_draws(FramePlan& plan, DrawPurpose purpose);

} // namespace stillframe::vulkan
