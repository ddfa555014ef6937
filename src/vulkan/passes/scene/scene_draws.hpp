#pragma once

#include "vulkan/frame/draw_list.hpp"

namespace stillframe::vulkan {

/// What a pass wants of a view's draws.
struct DrawPurpose {
    Destination destination = Destination::Scene; ///< Or `UnlitMarks`, `Inspection` or `Shadow`.
    Features shading = 0; ///< The view's facts, and for the scene its lights.
    /// For the scene's opaque draws: what they find, and how they finish their pixels, if they do.
    /// For inspection: whether it finds flow.
    Features writes = 0;
    const ViewQueries* queries = nullptr; ///< For the scene: what counts its triangles.
    bool gated = false;                   ///< Whether the tests of the view decide them.
    bool clamps_depth = false;
    /// It draws only the depth of the parts of blended meshes that have an alpha of one.
    bool solid_only = false;
    std::uint32_t layers = all_layers; ///< It leaves out the instances that are on none of them.
    /// If there is such a flag, it draws only the instances that have it as `flag_value`.
    bool InstancePlacement::* flag = nullptr;
    bool flag_value = true;
    Extent size{0, 0};           ///< For a shadow: that of its map in the atlas.
    float housing_size = 0.0F;   ///< For a shadow: its light's.
    bool lets_light_out = false; ///< For a shadow: it leaves out the places that glow.
};

/// Whether the camera's finish would change the colours of unlit materials that the frame has.
[[nodiscard]] inline bool spares_unlit(const FramePlan& plan, const View& camera) {
    const PostProcess& post = camera.style.post;
    return plan.materials.any_unlit() && is_lit(camera.style.shading) &&
           (post.tone_mapping != ToneMapping::None || post.saturation != 1.0F ||
            post.vignette != 0.0F);
}

/// In the world, around the undeformed mesh of one of a draw's entries.
[[nodiscard]] Box box_of(const Snapshot& frame, const Draw& draw, std::uint32_t entry);

[[nodiscard]] DrawList plan_draws(FramePlan& plan, const View& view,
                                  std::initializer_list<Slice<Draw>> lists, DrawPurpose purpose);

/// For draws that are not among the view's lists, but are made of their entries.
[[nodiscard]] DrawList plan_draws_in_order(FramePlan& plan, const View& view,
                                           std::span<const Draw> draws, DrawPurpose purpose);

/// Asks for all that any of the frame's draws would need for that purpose, at any level of detail.
void warm_draws(FramePlan& plan, DrawPurpose purpose);

} // namespace stillframe::vulkan
