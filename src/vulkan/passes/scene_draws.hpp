#pragma once

#include "vulkan/frame/draw_list.hpp"

namespace stillframe::vulkan {

/// What a pass wants of a view's draws.
struct DrawPurpose {
    Program program = Program::Shade;     ///< `Shade`, `Inspect` or `Shadow`.
    Features shading = 0;                 ///< For `Shade`: the view's style and lights.
    const ViewQueries* queries = nullptr; ///< For `Shade`: what counts its triangles.
    bool gated = false;                   ///< Whether the tests of the view decide them.
};

/// What a shader for that purpose needs of a material. Textures that it would ignore are left out.
[[nodiscard]] Features material_features(const PlannedMaterial& material, DrawPurpose purpose);

[[nodiscard]] DrawList plan_draws(FramePlan& plan, const View& view,
                                  std::initializer_list<Slice<Draw>> lists, DrawPurpose purpose);

} // namespace stillframe::vulkan
